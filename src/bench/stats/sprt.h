/* Log-likelihood ratios for the sequential probability ratio test. They decide when a match stops,
 * so they give the same bits on every CPU. */
#pragma once

#include "bench/stats/estimate.h"

typedef struct {
    double lower, upper;
} SprtBounds;

/* `alpha` is the chance of accepting H1 when H0 holds, and `beta` the reverse. */
SprtBounds sprt_bounds(double alpha, double beta);

/* The generalised ratio of "the mean is `mean1`" to "the mean is `mean0`", both strictly between 0
 * and 1: each hypothesis is the distribution over the cells that is nearest to the sample. */
double sprt_ratio(const Sample *sample, double mean0, double mean1);

/* From 231 on, the fit of a normalized Elo has nowhere to start. */
enum { NORMALIZED_ELO_LIMIT = 200 };

/* The same for two normalized Elos within that limit, either way. */
double sprt_normalized_ratio(const Sample *sample, double elo0, double elo1);

/* The ratio for an estimate that is normal with the given variance. */
double sprt_quadratic_ratio(double estimate, double variance, double mean0, double mean1);

/* ---- Verdicts ----
 * How a test came out: a match's, a gate's check, or a comparison of speed. */

/* From the best to the worst; several tests have the verdict of their worst. */
typedef enum {
    VERDICT_NONE, /* there is no test, or it goes on */
    VERDICT_PASS,
    VERDICT_UNDECIDED,
    VERDICT_ERROR, /* it could not be finished */
    VERDICT_FAIL,
} Verdict;

/* As stored and shown: NULL, "pass", "undecided", "error", "fail". */
extern const char *const verdict_names[5];
