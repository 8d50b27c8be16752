/* What it is worth to go round a book more than once.
 *
 * A book is a sample of openings, and pairs that start from the same line are alike: at the worst,
 * for players without randomness, they are the same pair. So N pairs say only as much as N / d
 * independent ones, where d, the design effect of a cluster sample, is
 *
 *     d = 1 + (visits - 1) * correlation
 *
 * `visits` is how many pairs share a typical pair's line. The correlation between those is measured
 * on a few evenly spread lines. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { WATCHED_LINES = 128, ROUNDS_MEASURES = 3 };

/* One way of measuring a pair, such as its score, over the watched lines. */
typedef struct {
    double by_line[WATCHED_LINES]; /* sums */
    double sum, squares;
    double within; /* the squares about each line's own mean */
} LineSums;

/* Zeroed, with `lines` set, it is ready. A book of one line is a starting position, not a sample.
 */
typedef struct {
    uint64_t lines; /* 0 without a book */
    uint64_t visits[WATCHED_LINES];
    uint64_t pairs, replays; /* that were watched; and those of them on a line seen before */
    LineSums measures[ROUNDS_MEASURES];
} Rounds;

/* Takes in pair number `pair`. */
void rounds_add(Rounds *rounds, uint64_t pair, const double values[ROUNDS_MEASURES]);

/* The mean over `pairs` pairs of how many of them share that one's line. */
double rounds_visits(uint64_t lines, uint64_t pairs);

/* In 0..1; and 1 where the games cannot tell. `variance` is that of all the pairs. It errs high by
 * two standard errors. And a short book may lack a kind of opening altogether, so it is taken to
 * have one more line, which lies sqrt(`surprise`) from the mean. */
double rounds_correlation(const Rounds *rounds, size_t measure, double variance, double surprise);
