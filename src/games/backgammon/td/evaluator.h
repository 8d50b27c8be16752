/* Judges backgammon positions with the nets. The results are integers, the same on every CPU. */
#pragma once

#include "games/backgammon/td/bearoff.h"
#include "games/backgammon/td/kernels.h"

enum {
    ODDS_ONE = 1 << 20, /* certainty, and one point of equity */
    SIGMOID_LIMIT = 16, /* the table spans -16..16 */
    SIGMOID_STEP_BITS = 5,
    SIGMOID_STEPS = 2 * SIGMOID_LIMIT << SIGMOID_STEP_BITS,
};

/* One side's chances. */
typedef struct {
    int32_t of[OUTPUTS];
} Odds;

/* The points that the side can expect. */
static inline int32_t odds_equity(Odds odds) {
    return 2 * odds.of[OUTPUT_WIN] - ODDS_ONE + odds.of[OUTPUT_WIN_GAMMON] +
           odds.of[OUTPUT_WIN_BACKGAMMON] - odds.of[OUTPUT_LOSE_GAMMON] -
           odds.of[OUTPUT_LOSE_BACKGAMMON];
}

/* The other side's chances. */
static inline Odds odds_reversed(Odds odds) {
    return (Odds){{ODDS_ONE - odds.of[OUTPUT_WIN], odds.of[OUTPUT_LOSE_GAMMON],
                   odds.of[OUTPUT_LOSE_BACKGAMMON], odds.of[OUTPUT_WIN_GAMMON],
                   odds.of[OUTPUT_WIN_BACKGAMMON]}};
}

static inline double odds_real(int32_t chance_or_equity) {
    return (double)chance_or_equity / ODDS_ONE;
}

/* Only read once it has its weights, so threads may share it. */
typedef struct {
    Weights weights;
    const Bearoff *bearoff; /* NULL if the weights do without */
    Blockades blockades;
    int32_t sigmoid[SIGMOID_STEPS + 1];
    const Kernels *kernels;
} Evaluator;

/* With all weights zero. To be given to free. */
NEVER_NULL Evaluator *evaluator_new(const Shape *shape);

/* The same with `weights`, which it frees. NULL if they are NULL. */
Evaluator *evaluator_of(Weights *weights);

/* A position before a move, with the first-layer sums that all moves from it start from, whatever
 * the roll. Each is worked out when it is first needed. */
typedef struct {
    Board board;
    int16_t screen_sums[SCREEN_WIDTH];
    int16_t net_sums[STAGES][WIDTH_MAX];
    const Evaluator *evaluator;
    uint8_t rows[BOARD_CHECKERS];
    bool screen_ready, net_ready[STAGES];
} Basis;

/* `state` is unfinished, and its dice do not matter. */
void basis_init(Basis *basis, const Evaluator *evaluator, const State *state);

/* Rough equities of legal moves. Only their differences mean anything. */
void basis_screen(Basis *basis, const Move *moves, size_t count, int32_t *scores);

/* The mover's chances after a legal move. */
Odds basis_judge(Basis *basis, Move move);
