/* Plays a game of the evaluator against itself, and says what each position was really worth. */
#pragma once

#include "games/backgammon/td/lookahead.h"
#include "games/backgammon/training/example.h"

enum { EPISODE_TURNS_MAX = 300 }; /* a game between beginners is broken off there */

typedef struct {
    size_t count;
    Example examples[2 * EPISODE_TURNS_MAX];
} Episode;

void selfplay_game(Lookahead *lookahead, const State *start, uint64_t seed, Episode *episode);
