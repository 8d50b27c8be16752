#include "bench/stats/histogram.h"

#include <math.h>
#include <string.h>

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

/* ---- Large results ---- */

/* The first place that holds `points` or more. */
static size_t place_of(const LargeResults *large, int points) {
    size_t low = 0;
    for (size_t high = large->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (large->points[middle] < points)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void large_results_add(LargeResults *large, int16_t points, uint64_t games) {
    const size_t place = place_of(large, points);
    if (place < large->count && large->points[place] == points) {
        large->games[place] += games;
    } else if (large->count == LARGE_RESULTS_MAX) {
        large->others += games;
    } else {
        const size_t later = large->count++ - place;
        memmove(large->points + place + 1, large->points + place, later * sizeof *large->points);
        memmove(large->games + place + 1, large->games + place, later * sizeof *large->games);
        large->points[place] = points;
        large->games[place] = games;
    }
}

uint64_t large_results_at(const LargeResults *large, int points) {
    const size_t place = place_of(large, points);
    return place < large->count && large->points[place] == points ? large->games[place] : 0;
}
