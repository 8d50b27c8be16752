/* Counting in fixed space. A Histogram is exact below 64, and to about 3% above. */
#pragma once

#include "base/bits.h"
#include "base/str.h"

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
    int16_t points[LARGE_RESULTS_MAX];
    uint64_t games[LARGE_RESULTS_MAX];
    size_t count;
    uint64_t others; /* games whose result first came when the table was full */
} LargeResults;

void large_results_add(LargeResults *large, int16_t points, uint64_t games);
uint64_t large_results_at(const LargeResults *large, int points);

/* ---- Different hashes ----
 * Counts different hashes in fixed space: exactly up to DISTINCT_EXACT, and beyond that to about
 * 0.5%, by keeping only the hashes whose top `level` bits are zero (Wegman's adaptive sampling). */

enum { DISTINCT_EXACT = 65536 };

typedef struct {
    uint64_t *slots; /* an open-addressed set, in which 0 is a free slot */
    size_t count;
    unsigned level;
} Distinct;

Distinct distinct_new(void);
void distinct_free(Distinct *distinct);
void distinct_add(Distinct *distinct, uint64_t hash);

/* More than DISTINCT_EXACT exactly when it is an estimate. */
uint64_t distinct_count(const Distinct *distinct);

/* The state as bytes, and back into a new counter. */
void distinct_save(const Distinct *distinct, Text *bytes);
bool distinct_load(Distinct *distinct, const void *bytes, size_t size);
