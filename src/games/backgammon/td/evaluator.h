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

/* Chooses backgammon moves with an Evaluator, looking ahead over the dice. A ply is one further
 * roll, averaged over, with its best play. */

enum { PLIES_MAX = 2, SHORTLIST_MAX = 16 };

/* Which moves earn a closer look: the best `most`, if within `margin` of the best of all. */
typedef struct {
    size_t most;
    int32_t margin;
} MoveFilter;

/* For a move that will be played, and for the many replies that are only averaged over. */
#define FILTER_PLAY ((MoveFilter){12, ODDS_ONE / 5})
#define FILTER_REPLY ((MoveFilter){5, ODDS_ONE / 12})

typedef struct {
    Move move;
    Odds odds; /* the mover's, after the move */
    int32_t equity;
} Candidate;

/* Best first. */
typedef struct {
    size_t count;
    Candidate moves[SHORTLIST_MAX];
} Shortlist;

/* Scratch space, for one thread. It remembers nothing between calls. */
typedef struct {
    const Evaluator *evaluator;
    Move *moves;
    int32_t *scores;
    MoveFilter replies; /* FILTER_REPLY, unless changed */
} Lookahead;

Lookahead lookahead_new(const Evaluator *evaluator);
void lookahead_free(Lookahead *lookahead);

/* The moves in `rolled` that the screen lets through `filter`, as the nets judge them. `basis` is
 * the same position. */
void lookahead_shortlist(Lookahead *lookahead, Basis *basis, const State *rolled, MoveFilter filter,
                         Shortlist *list);

/* The chances of the side about to roll: the mean lookahead_judge of each roll's best play. */
Odds lookahead_expect(Lookahead *lookahead, const State *unrolled, int plies);

/* One legal move, judged `plies` deep. */
Candidate lookahead_judge(Lookahead *lookahead, const State *rolled, Move move, int plies);

/* The best move, found by looking deeper at fewer and fewer, to at most `plies`. It takes a few
 * milliseconds at the most. */
Move lookahead_choose(Lookahead *lookahead, const State *rolled, int plies);
