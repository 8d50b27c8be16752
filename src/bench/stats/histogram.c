#include "bench/stats/histogram.h"

#include <math.h>

uint64_t histogram_floor(size_t bucket) {
    const size_t shift = bucket < 2 * HISTOGRAM_STEPS ? 0 : bucket / HISTOGRAM_STEPS - 1;
    return (uint64_t)(bucket - shift * HISTOGRAM_STEPS) << shift;
}

double histogram_quantile(const Histogram *histogram, double fraction) {
    uint64_t total = 0;
    for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++)
        total += histogram->counts[i];
    uint64_t seen = 0;
    for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++) {
        seen += histogram->counts[i];
        if (seen > 0 && (double)seen >= fraction * (double)total)
            return (double)(histogram_floor(i) + histogram_floor(i + 1) - 1) / 2;
    }
    return NAN;
}
