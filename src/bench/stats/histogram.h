/* Counts of whole numbers in fixed space: exact below 64, and to about 3% above. */
#pragma once

#include "base/bits.h"

#include <stddef.h>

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
