/* The rule by which several runs of two players become one result. The same games count once: of
 * runs with one seed only the longest counts, of runs with one digest only one, and runs from one
 * book are no surer than a single run that went round it as often. */
#pragma once

#include "bench/run/run.h"

/* One run's part in the table. */
typedef struct {
    int64_t run;
    size_t players[2]; /* by Role: the numbers that the caller gave them */
    uint64_t seed, conditions, digest;
    Evidence evidence;         /* A's */
    double pairs[SCORE_CELLS]; /* likewise, whatever the book takes off */
    int64_t points;            /* as they were won */
    uint64_t book_lines;
    bool shuffled;
    double correlation; /* of pairs on one line */
    double sharing;     /* how many matches of its players have its seed */

    Verdict verdict;

    TimeSum times[2];
} Contribution;

typedef struct {
    size_t players[2]; /* the first is "it" below */
    uint64_t games;    /* 0 if they did not meet */
    Evidence evidence; /* the first's */
    int64_t points;    /* as they were won */
    Finding finding;
    double weight;                          /* the games, less what a replayed book takes off */
    double effective_size, points_variance; /* for the ratings */
} Pairing;

/* `Pool pool = {0}` is empty and ready. */
typedef struct {
    VECTOR(Contribution) runs; /* after pooling_pool: those that count, in order of id */
    VECTOR(Pairing) pairings;  /* each from its later player's side, sorted by pooling_by_players */
} Pool;

void pooling_add(Pool *pool, const Run *run, const size_t players[2]);
void pooling_free(Pool *pool);

/* Once, after the last run: drops the runs whose games another holds, and pools the rest. */
void pooling_pool(Pool *pool);

/* After that: whether the run with this id counts. */
bool pooling_counts(const Pool *pool, int64_t run);

/* For qsort and bsearch of Pairings. */
int pooling_by_players(const void *left, const void *right);

/* The same result from the other player's side; `players` stay as they are. */
Pairing pooling_turn(Pairing pairing);
