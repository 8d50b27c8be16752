/* Counts the move sequences of each length, the usual way to compare two move generators. */
#pragma once

#include "engine/game/game.h"

enum { PERFT_DEPTH_MAX = 64 };

/* Adds the sequences of exactly d moves to nodes[d - 1], for d up to `depth`. Where chance has its
 * turn, each different roll is counted once. */
void perft_count(const Game *game, const State *state, int depth, uint64_t *nodes);
