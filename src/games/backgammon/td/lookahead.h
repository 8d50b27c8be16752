/* Chooses backgammon moves with an Evaluator, looking ahead over the dice. A ply is one further
 * roll, averaged over, with its best play. */
#pragma once

#include "games/backgammon/td/evaluator.h"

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

/* A Lookahead with a built-in evaluator of its own, as the context of an accessory. NULL on
 * failure. */
void *lookahead_open_net(BuiltInNet net, Error *error);
void *lookahead_open(Error *error); /* td's */
void lookahead_close(void *opened);

/* The moves in `rolled` that the screen lets through `filter`, as the nets judge them. `basis` is
 * the same position. */
void lookahead_shortlist(Lookahead *lookahead, Basis *basis, const State *rolled, MoveFilter filter,
                         Shortlist *list);

/* The chances of the side about to roll: the mean over its rolls of lookahead_judge of its best
 * play. */
Odds lookahead_expect(Lookahead *lookahead, const State *unrolled, int plies);

/* One legal move, judged `plies` deep. */
Candidate lookahead_judge(Lookahead *lookahead, const State *rolled, Move move, int plies);

/* The best move, found by looking deeper at fewer and fewer, to at most `plies`. It takes a few
 * milliseconds at the most. */
Move lookahead_choose(Lookahead *lookahead, const State *rolled, int plies);
