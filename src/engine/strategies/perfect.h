/* Solves a small game backward from its ends, by passes over the game's position index. */
#pragma once

#include "engine/referee/entrant.h"

enum { SOLVER_POSITIONS_MAX = 1 << 26 }; /* a byte each */

/* The outcome of `root` and of all that can follow it. */
typedef struct {
    const Game *game;
    State root;
    int8_t *scores; /* by index, for the side to move */
} Solution;

/* Fails if it cannot, or if the entrant is cancelled. */
bool solver_solve(const Entrant *entrant, const State *root, Solution *solution, Error *error);

/* Accepts a zeroed solution, and leaves one. */
void solver_free(Solution *solution);

/* What `move` is worth to its player in a covered position: above 0 it wins, at 0 it draws. Always
 * playing a move of the highest score does reach the win, even where positions can repeat. */
int solver_score_move(const Solution *solution, const State *state, Move move);
