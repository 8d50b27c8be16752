/* A sequential test of speed: does A take no longer over a move than B (pass), or `margin` longer
 * (fail)? The sample is a pair of games, and its value the logarithm of the ratio of the two
 * players' times. The machine's speed cancels in that, and so does the advantage of a seat. */
#pragma once

#include "bench/stats/estimate.h"
#include "bench/stats/verdict.h"

enum { SLOWDOWN_PAIRS_LEAST = 30 };

typedef struct {
    double pairs, sum, squares;
    double first;    /* the value of a pair's first game, until the second comes */
    Verdict verdict; /* VERDICT_NONE: play on */
} Slowdown;

/* Takes in game `index`, until there is a verdict. `log_ratio` is of A's time a move to B's, or NAN
 * if one of them made no move. `alpha` is the chance of passing at the margin, and `beta` that of
 * failing at equal speed. */
void slowdown_add(Slowdown *slowdown, uint64_t index, double log_ratio, double margin, double alpha,
                  double beta);

/* How much longer A takes: 0.3 is 30%. */
Estimate slowdown_estimate(const Slowdown *slowdown);
