/* Means with 95% intervals. The sample is a pair of games, because the two share their dice and
 * opening and so are not independent. docs/statistics.md gives the method and its coverage. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define Z_95 1.959963984540054

enum { CELLS_MAX = 13 };

/* How many pairs had each result, from the worst for A to the best. Cell i is worth
 * i / (cells - 1). Counts are doubles so that they can be regularised. */
typedef struct {
    double counts[CELLS_MAX];
    size_t cells;
    bool from_book;
} Sample;

typedef struct {
    double count;
    double mean;
    double variance; /* of one observation, dividing by count */
} Moments;

/* `low` and `high` are NAN where the games allow no interval, and `value` too if there are none. */
typedef struct {
    double value, low, high;
} Estimate;

static inline double sample_cell_value(const Sample *sample, size_t cell) {
    return (double)cell / (double)(sample->cells - 1);
}

/* A value that has no interval. */
static inline Estimate estimate_exactly(double value) {
    return (Estimate){value, NAN, NAN};
}

/* A score as the opponent sees it. */
static inline Estimate estimate_opposite(Estimate score) {
    return (Estimate){1 - score.value, 1 - score.high, 1 - score.low};
}

static inline Moments moments_of_sums(double count, double sum, double squares) {
    const double mean = sum / count;
    return (Moments){count, mean, fmax(0, squares / count - mean * mean)};
}

Moments sample_moments(const Sample *sample);

/* The number of independent win-or-lose games that would say as much as the sample does. */
double sample_effective_size(const Sample *sample);

/* The mean, in 0..1. The interval never has zero width, and is one-sided at 0 and 1. */
Estimate estimate_from_sample(const Sample *sample);

/* The mean of a continuous quantity. */
Estimate estimate_from_moments(Moments moments);

/* `value` with the pairs' interval, stretched to hold it if an unpaired game has moved it. */
Estimate estimate_around(double value, Estimate of_pairs);

/* Infinite at a score of 0 or 1. */
double elo_from_score(double score);
double score_from_elo(double elo);
Estimate estimate_as_elo(Estimate score);

/* Normalized Elo is the lead over an even score, measured in standard deviations. These take
 * scores: 5 cells for pairs, or 3 for single games. The unit is what a lead of one deviation is
 * worth. */
double sample_normalized_unit(const Sample *sample);
/* All NAN if every result is the same. */
Estimate estimate_normalized_elo(const Sample *sample);

/* Who a match shows to be stronger: +1 for A, -1 for B, or 0. `pairs` has five cells, and `score`
 * is its estimate. The interval must exclude 50%, and since it is only approximate in a short
 * match, an exact test must agree. So equal players get a leader in at most 5% of short matches,
 * divided by `tests`. */
int leader_of(const Sample *pairs, Estimate score, double tests);

/* How much wider a 95% interval must be if so many tests share the 5% (Bonferroni). */
double estimate_widening(double tests);

/* ---- Rounds of a book ----
 * What it is worth to go round a book more than once.
 *
 * A book is a sample of openings, and pairs that start from the same line are alike: at the worst,
 * for players without randomness, they are the same pair. So N pairs say only as much as N / d
 * independent ones, where d, the design effect of a cluster sample, is
 *
 *     d = 1 + (visits - 1) * correlation
 *
 * `visits` is how many pairs share a typical pair's line. The correlation between those is measured
 * on a few evenly spread lines. */

enum { WATCHED_LINES = 128, ROUNDS_MEASURES = 3 };

/* One way of measuring a pair, such as its score, over the watched lines. */
typedef struct {
    double by_line[WATCHED_LINES]; /* sums */
    double sum, squares;
    double within; /* the squares about each line's own mean */
} LineSums;

/* Zeroed, with `lines` set, it is ready. A book of one line is a start, and not a sample. */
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
