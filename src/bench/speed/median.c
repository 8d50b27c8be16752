#include "bench/speed/median.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The number of values below the median is binomial. Returns how many may be cut from each end. */
static size_t values_to_cut(size_t count) {
    double chance = ldexp(1, -(int)count);
    double tail = chance;
    for (size_t cut = 0;; cut++) {
        chance *= (double)(count - cut) / (double)(cut + 1);
        tail += chance;
        if (tail > 0.025)
            return cut;
    }
}

Estimate median_estimate(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
    const double median = (values[(count - 1) / 2] + values[count / 2]) / 2;
    if (count < MEDIAN_VALUES_MIN)
        return (Estimate){median, NAN, NAN};
    const size_t cut = values_to_cut(count);
    return (Estimate){median, values[cut], values[count - 1 - cut]};
}
