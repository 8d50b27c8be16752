/* Judging positions without a search, and choosing among the judged. */
#pragma once

#include "engine/game/game.h"

/* A point of a finished game outweighs any heuristic value. */
enum { SCORE_A_POINT = 10 * VALUE_LIMIT };

/* The score for `side`: the result if the game is over, and else the game's heuristic. */
static inline int evaluate_score(const Game *game, const State *state, unsigned side) {
    int score = 0;
    if (state->turn.phase == PHASE_OVER)
        score = SCORE_A_POINT * game->points(game, state);
    else if (game->value)
        score = game->value(game, state);
    return side == 0 ? score : -score;
}

/* Keeps one of the best moves offered, each as likely as the next. Start it as {0}. */
typedef struct {
    Move move;
    int score;
    uint32_t ties;
} BestMove;

static inline void evaluate_offer(BestMove *best, Move move, int score, Rng *rng) {
    if (best->ties == 0 || score > best->score)
        *best = (BestMove){move, score, 1};
    else if (score == best->score && rng_below(rng, ++best->ties) == 0)
        best->move = move;
}
