/* The median of noisy timings, and an interval for it that assumes nothing about the noise. */
#pragma once

#include "bench/stats/estimate.h"

enum { MEDIAN_VALUES_MIN = 6, MEDIAN_VALUES_MAX = 1000 };

/* Sorts `values`. The interval is the sign test's: the narrowest pair of order statistics that
 * holds the true median at least 95% of the time, which takes MEDIAN_VALUES_MIN values. */
Estimate median_estimate(double *values, size_t count);
