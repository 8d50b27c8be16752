#include "bench/stats/slowdown.h"

#include "bench/stats/sprt.h"

#include <math.h>

static Moments moments_of(const Slowdown *slowdown) {
    return moments_of_sums(slowdown->pairs, slowdown->sum, slowdown->squares);
}

/* Times have rare, large outliers, so the variance is padded by about its own error. */
static Verdict judge(Moments moments, double margin, SprtBounds bounds) {
    const double variance = (1 + 3 / sqrt(moments.count)) * moments.variance / moments.count;
    const double ratio = sprt_quadratic_ratio(moments.mean, variance, log1p(margin), 0);
    if (ratio >= bounds.upper)
        return VERDICT_PASS;
    return ratio <= bounds.lower ? VERDICT_FAIL : VERDICT_NONE;
}

void slowdown_add(Slowdown *slowdown, uint64_t index, double log_ratio, double margin, double alpha,
                  double beta) {
    const double value = (slowdown->first + log_ratio) / 2;
    slowdown->first = log_ratio;
    if (index % 2 == 0 || !isfinite(value) || slowdown->verdict != VERDICT_NONE)
        return;
    slowdown->pairs++;
    slowdown->sum += value;
    slowdown->squares += value * value;
    if (slowdown->pairs >= SLOWDOWN_PAIRS_LEAST)
        slowdown->verdict = judge(moments_of(slowdown), margin, sprt_bounds(alpha, beta));
}

Estimate slowdown_estimate(const Slowdown *slowdown) {
    const Estimate log_ratio = estimate_from_moments(moments_of(slowdown));
    return (Estimate){expm1(log_ratio.value), expm1(log_ratio.low), expm1(log_ratio.high)};
}
