/* Counts of whole numbers in fixed space: exact below 64, and to about 3% above. */
#pragma once

#include "base/bits.h"

#include <stddef.h>
#include <stdint.h>

enum { HISTOGRAM_STEPS = 32, HISTOGRAM_BUCKETS = 28 * HISTOGRAM_STEPS };

typedef struct {
    uint64_t counts[HISTOGRAM_BUCKETS];
} Histogram;

/* Each doubling of the value has HISTOGRAM_STEPS buckets. */
static inline size_t histogram_bucket(uint32_t value) {
    const unsigned shift = bits_highest(value | HISTOGRAM_STEPS) - bits_highest(HISTOGRAM_STEPS);
    return shift * HISTOGRAM_STEPS + (value >> shift);
}

static inline void histogram_add(Histogram *histogram, uint32_t value) {
    histogram->counts[histogram_bucket(value)]++;
}

/* The smallest value in a bucket; the next bucket's is one more than its largest. */
uint64_t histogram_floor(size_t bucket);

/* The value that a share `fraction` of the entries does not exceed; NAN if there are none. */
double histogram_quantile(const Histogram *histogram, double fraction);

/* ---- Large results ----
 * How many games had each result, for results too large and too various to have a cell each. */

enum { LARGE_RESULTS_MAX = 256 };

/* `LargeResults large = {0}` is empty and ready. */
typedef struct {
    int16_t points[LARGE_RESULTS_MAX]; /* in rising order */
    uint64_t games[LARGE_RESULTS_MAX];
    size_t count;
    uint64_t others; /* games whose result first came when the table was full */
} LargeResults;

void large_results_add(LargeResults *large, int16_t points, uint64_t games);
uint64_t large_results_at(const LargeResults *large, int points);
