#include "bench/test.h"

#include <math.h>

enum { NORMAL_PAIRS = 100 }; /* before this many, a mean is not treated as normal */

const char *const metric_names[3] = {"score", "points", "adjusted"};
const char *const verdict_names[4] = {NULL, "pass", "fail", "undecided"};

static Moments moments_of(Metric metric, const Tally *tally, int most_points) {
    if (metric == METRIC_ADJUSTED)
        return tally_moments(tally, tally->adjusted);
    if (metric == METRIC_SCORE) {
        const Sample sample = tally_score_sample(tally);
        return sample_moments(&sample);
    }
    const Sample sample = tally_points_sample(tally, most_points);
    const Moments unit = sample_moments(&sample);
    return (Moments){unit.count, (2 * unit.mean - 1) * most_points,
                     4 * unit.variance * most_points * most_points};
}

/* One imaginary pair, a whole win away from the mean, keeps a run of equal results from looking
 * like certainty. */
double test_variance(Metric metric, const Tally *tally, int most_points) {
    const Moments moments = moments_of(metric, tally, most_points);
    const double surprise = metric == METRIC_SCORE ? 0.25 : 1;
    return (moments.variance + surprise / moments.count) / moments.count;
}

static bool is_quadratic(const Test *test) {
    return test->metric == METRIC_ADJUSTED || test->reference.games > 0;
}

/* Adjusted results are skewed, so a sample that has yet to meet a blunder looks both better and
 * steadier than it is. The variance is padded by about its own error. */
static double quadratic_ratio(const Test *test, const Tally *tally, int most_points) {
    const Moments moments = moments_of(test->metric, tally, most_points);
    const double padding = test->metric == METRIC_ADJUSTED ? 1 + 3 / sqrt(moments.count) : 1;
    const double variance = padding * test_variance(test->metric, tally, most_points);
    return sprt_quadratic_ratio(moments.mean, variance + test->reference.variance, test->mean0,
                                test->mean1);
}

static double ratio_of(const Test *test, const Tally *tally, int most_points) {
    if (is_quadratic(test))
        return quadratic_ratio(test, tally, most_points);
    if (test->metric == METRIC_SCORE) {
        const Sample sample = tally_score_sample(tally);
        return sprt_ratio(&sample, test->mean0, test->mean1);
    }
    const Sample sample = tally_points_sample(tally, most_points);
    return sprt_ratio(&sample, (test->mean0 / most_points + 1) / 2,
                      (test->mean1 / most_points + 1) / 2);
}

bool test_matches_reference(const Test *test, const Tally *tally) {
    return test->reference.games > 0 && tally->games == test->reference.games &&
           tally->digest == test->reference.digest;
}

TestState test_judge(const Test *test, const Tally *tally, int most_points) {
    TestState state = {ratio_of(test, tally, most_points), VERDICT_NONE};
    if (test_matches_reference(test, tally))
        return (TestState){state.ratio, VERDICT_PASS};
    const bool early = tally_pairs(tally) < NORMAL_PAIRS;
    if (tally->games < test->reference.games || (early && is_quadratic(test)))
        return state;
    const SprtBounds bounds = sprt_bounds(test->alpha, test->beta);
    if (state.ratio > bounds.lower && state.ratio < bounds.upper)
        return state;
    if (tally->pairs_differ)
        state.verdict = state.ratio >= bounds.upper ? VERDICT_PASS : VERDICT_FAIL;
    else if (!early) /* one pair over and over is no evidence, and more of it would be none */
        state.verdict = VERDICT_UNDECIDED;
    return state;
}

/* However many games are played, the reference's own error remains. The ratio must be able to get
 * well past its bounds in spite of that. */
static bool check_reference(const Test *test, Error *error) {
    const SprtBounds bounds = sprt_bounds(test->alpha, test->beta);
    const double least = sqrt(4 * fmax(bounds.upper, -bounds.lower) * test->reference.variance);
    const double margin = test->mean1 - test->mean0;
    return margin >= least ||
           FAIL_INPUT(error,
                      "a baseline of %.0f games cannot resolve a margin of %.3g; raise the margin "
                      "to %.3g, or record about %.0f games",
                      (double)test->reference.games, margin, least * 1.005,
                      100 * ceil((double)test->reference.games * pow(least / margin, 2) / 90));
}

bool test_validate(const Test *test, int most_points, Error *error) {
    if (!(test->mean0 < test->mean1))
        return FAIL_INPUT(error, "the test's first bound must be below its second");
    if (!(test->alpha > 0 && test->beta > 0 && test->alpha + test->beta < 1))
        return FAIL_INPUT(error, "alpha and beta must be above 0, and their sum below 1");
    const double least = test->metric == METRIC_SCORE ? 0 : -most_points;
    const double most = test->metric == METRIC_SCORE ? 1 : most_points;
    if (test->reference.games > 0 && test->mean0 <= least)
        return FAIL_INPUT(error,
                          "a result of %.3g cannot fall by the margin, so the check could never "
                          "fail; choose a weaker opponent",
                          test->mean1);
    if (test->reference.games > 0)
        return check_reference(test, error);
    if (test->mean0 < least + 1e-6 || test->mean1 > most - 1e-6)
        return FAIL_INPUT(error,
                          "a test between %g and %g is impossible: both must lie strictly "
                          "between %g and %g",
                          test->mean0, test->mean1, least, most);
    return true;
}

Estimate test_measure(Metric metric, const Tally *tally, int most_points) {
    if (metric == METRIC_ADJUSTED)
        return tally_mean(tally, tally->adjusted);
    return metric == METRIC_SCORE ? tally_score(tally) : tally_points(tally, most_points);
}

/* The ratio is a random walk. Measured in its own variance ("information"), it takes about
 * distance / drift to reach the bound that it is heading for, and without a drift the product of
 * its distances to both. */
uint64_t test_games_needed(const Test *test, const Tally *tally, int most_points) {
    if (tally_pairs(tally) == 0 || tally_repeats_one_pair(tally))
        return 0;
    const SprtBounds bounds = sprt_bounds(test->alpha, test->beta);
    const double ratio = ratio_of(test, tally, most_points);
    const double gap = (test->mean1 - test->mean0) * (test->mean1 - test->mean0);
    const double variance = test_variance(test->metric, tally, most_points);
    const double information = gap / (variance + test->reference.variance);
    const double above = fmax(0, bounds.upper - ratio);
    const double below = fmax(0, ratio - bounds.lower);
    const double more =
        fmin(above * below, (ratio > 0 ? above : below) * information / fabs(ratio));
    const double wanted_variance = gap / (information + more) - test->reference.variance;
    if (!(wanted_variance > 0))
        return 0;
    double games = (double)tally->games * (variance / wanted_variance - 1);
    if (is_quadratic(test))
        games = fmax(games, 2.0 * NORMAL_PAIRS - (double)tally->games);
    games = fmin(fmax(games, 2), 1e15);
    const double unit = pow(10, fmax(0, floor(log10(games)) - 1));
    return (uint64_t)(ceil(games / unit) * unit);
}
