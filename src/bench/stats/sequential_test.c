#include "bench/stats/sequential_test.h"

enum { NORMAL_PAIRS = 100 }; /* before this many, a mean is not treated as normal */

const char *const metric_names[3] = {"score", "points", "adjusted"};
const char *const elo_model_names[2] = {"logistic", "normalized"};

/* Between normalized bounds that are closer than this, a test takes over ten billion games. */
static const double least_normalized_gap = 0.01;

double test_elo(const SequentialTest *test, bool passing) {
    if (test->model == ELO_NORMALIZED)
        return passing ? test->elo1 : test->elo0;
    return elo_from_score(passing ? test->mean1 : test->mean0);
}

/* Whether the results are too various to have cells. */
static bool goes_by_sums(Metric metric, int most_points) {
    return metric == METRIC_ADJUSTED || (metric == METRIC_POINTS && most_points > POINTS_MAX);
}

static Moments moments_of(Metric metric, const Tally *tally, int most_points) {
    if (goes_by_sums(metric, most_points))
        return tally_moments(tally, metric,
                             metric == METRIC_POINTS ? tally->points : tally->adjusted);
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
static double variance_of_mean(Metric metric, const Tally *tally, double variance, double pairs) {
    return (variance + tally_surprise(tally, metric) / pairs) / pairs;
}

static double test_variance(Metric metric, const Tally *tally, int most_points) {
    const Moments moments = moments_of(metric, tally, most_points);
    return variance_of_mean(metric, tally, moments.variance, moments.count);
}

double test_reference_variance(Metric metric, const Tally *tally, int most_points) {
    return variance_of_mean(metric, tally, moments_of(metric, tally, most_points).variance,
                            (double)tally_pairs(tally));
}

/* The reference went round the same book, and its pairs are taken to be as alike as these. */
static double reference_variance(const SequentialTest *test, const Tally *tally) {
    const double visits = rounds_visits(tally->rounds.lines, test->reference.games / 2);
    return test->reference.variance * (1 + (visits - 1) * tally_correlation(tally, test->metric));
}

static bool is_quadratic(const SequentialTest *test, int most_points) {
    return goes_by_sums(test->metric, most_points) || test->reference.games > 0;
}

/* Adjusted and large results are skewed, so a sample that has yet to meet a blunder looks both
 * better and steadier than it is. The variance is padded by about its own error. */
static double quadratic_ratio(const SequentialTest *test, const Tally *tally, int most_points) {
    const Moments moments = moments_of(test->metric, tally, most_points);
    const double padding =
        goes_by_sums(test->metric, most_points) ? 1 + 3 / sqrt(moments.count) : 1;
    const double variance = padding * test_variance(test->metric, tally, most_points);
    return sprt_quadratic_ratio(moments.mean, variance + reference_variance(test, tally),
                                test->mean0, test->mean1);
}

static double ratio_of(const SequentialTest *test, const Tally *tally, int most_points) {
    if (is_quadratic(test, most_points))
        return quadratic_ratio(test, tally, most_points);
    if (test->metric == METRIC_SCORE) {
        const Sample sample = tally_score_sample(tally);
        return test->model == ELO_NORMALIZED
                   ? sprt_normalized_ratio(&sample, test->elo0, test->elo1)
                   : sprt_ratio(&sample, test->mean0, test->mean1);
    }
    const Sample sample = tally_points_sample(tally, most_points);
    return sprt_ratio(&sample, (test->mean0 / most_points + 1) / 2,
                      (test->mean1 / most_points + 1) / 2);
}

bool test_matches_reference(const SequentialTest *test, const Tally *tally) {
    return test->reference.games > 0 && tally->games == test->reference.games &&
           tally->digest == test->reference.digest;
}

/* Whether going round the book for ever would add under a ninth to the evidence. */
static bool has_used_up_book(const SequentialTest *test, const Tally *tally) {
    const uint64_t lines = tally->rounds.lines;
    const uint64_t pairs = tally_pairs(tally);
    return lines > 1 && pairs >= 2 * lines && pairs >= NORMAL_PAIRS &&
           rounds_visits(lines, pairs) * tally_correlation(tally, test->metric) >=
               0.9 * tally_inflation(tally, test->metric);
}

/* Brought within the bounds that can be tested. Results that are all alike lie at a limit, or 0. */
static double testable_normalized_elo(const Tally *tally) {
    const Sample sample = tally_score_sample(tally);
    const Moments moments = sample_moments(&sample);
    const double elo =
        sample_normalized_unit(&sample) * (moments.mean - 0.5) / sqrt(moments.variance + 1e-18);
    return fmax(-NORMALIZED_ELO_LIMIT, fmin(NORMALIZED_ELO_LIMIT, elo));
}

/* A narrow margin takes many pairs to settle, even for a player that is far outside it. With no
 * more to come, the bound on the far side is tested against the result itself instead. */
static Verdict last_verdict(const SequentialTest *test, const Tally *tally, int most_points) {
    const SprtBounds bounds = sprt_bounds(test->alpha, test->beta);
    const double most = test->metric == METRIC_SCORE ? 1 : most_points;
    const double least = test->metric == METRIC_SCORE ? 0 : -most;
    const double mean =
        fmax(least + 1e-6, fmin(most - 1e-6, moments_of(test->metric, tally, most_points).mean));
    SequentialTest wider = *test;
    wider.mean0 = fmin(test->mean0, mean);
    wider.mean1 = fmax(test->mean1, mean);
    wider.elo0 = fmin(test->elo0, testable_normalized_elo(tally));
    wider.elo1 = fmax(test->elo1, testable_normalized_elo(tally));
    const double ratio = ratio_of(&wider, tally, most_points);
    if (!tally->pairs_differ || (ratio > bounds.lower && ratio < bounds.upper))
        return VERDICT_UNDECIDED;
    return ratio > 0 ? VERDICT_PASS : VERDICT_FAIL;
}

/* Whether a gate's two players have done just the same, and that is all that it asks. */
static bool plays_as_old(const SequentialTest *test, const Tally *tally) {
    return test->no_forfeits && test->reference.games == 0 && tally_is_mirrored(tally) &&
           tally->pairs_differ && test->mean1 <= (test->metric == METRIC_SCORE ? 0.5 : 0);
}

static TestState judge_measure(const SequentialTest *test, const Tally *tally, int most_points) {
    TestState state = {ratio_of(test, tally, most_points), VERDICT_NONE};
    if (test->same_commit || test_matches_reference(test, tally))
        return (TestState){state.ratio, VERDICT_PASS};
    const bool early = tally_pairs(tally) < NORMAL_PAIRS;
    if (tally->games < test->reference.games || (early && is_quadratic(test, most_points)))
        return state;
    const SprtBounds bounds = sprt_bounds(test->alpha, test->beta);
    if (state.ratio > bounds.lower && state.ratio < bounds.upper) {
        if (has_used_up_book(test, tally))
            state.verdict =
                plays_as_old(test, tally) ? VERDICT_PASS : last_verdict(test, tally, most_points);
    } else if (tally->pairs_differ) {
        state.verdict = state.ratio >= bounds.upper ? VERDICT_PASS : VERDICT_FAIL;
    } else if (!early) { /* one pair over and over is no evidence, and more of it would be none */
        state.verdict = VERDICT_UNDECIDED;
    }
    return state;
}

static SequentialTest test_of_points(const SequentialTest *test) {
    SequentialTest points = *test;
    points.metric = METRIC_POINTS;
    points.mean1 = test->points_mean;
    points.mean0 = test->points_mean - test->points_margin;
    points.reference.variance = test->reference.points_variance;
    points.points_margin = 0;
    return points;
}

SequentialTest test_weakest(const SequentialTest *test, const Tally *tally, int most_points) {
    const SequentialTest points = test_of_points(test);
    return test->points_margin > 0 && tally_pairs(tally) > 0 &&
                   ratio_of(&points, tally, most_points) < ratio_of(test, tally, most_points)
               ? points
               : *test;
}

bool test_is_disputed(const SequentialTest *test, const Tally *tally) {
    if (tally->disputed == 0 || tally_is_mirrored(tally) || test_matches_reference(test, tally))
        return false;
    const double middle = (test->mean0 + test->mean1) / 2;
    const double even = test->metric == METRIC_SCORE ? middle : (1 + middle) / 2;
    const double lead =
        (scoreline_score(tally_record(tally, BOTH_SIDES)) - even) * (double)tally->games;
    return fabs(lead) <= (double)tally->disputed_for[lead > 0 ? ROLE_B : ROLE_A];
}

TestState test_judge(const SequentialTest *test, const Tally *tally, int most_points) {
    TestState state = judge_measure(test, tally, most_points);
    if (test->points_margin > 0) {
        const SequentialTest points = test_of_points(test);
        const TestState other = judge_measure(&points, tally, most_points);
        const Verdict worse = other.verdict > state.verdict ? other.verdict : state.verdict;
        const bool goes_on = state.verdict == VERDICT_NONE || other.verdict == VERDICT_NONE;
        state = (TestState){fmin(state.ratio, other.ratio),
                            goes_on && worse != VERDICT_FAIL ? VERDICT_NONE : worse};
    }
    if (state.verdict != VERDICT_NONE && test_is_disputed(test, tally))
        state.verdict = VERDICT_UNDECIDED;
    return state;
}

/* However many games are played, the reference's own error remains. The ratio must be able to get
 * well past its bounds in spite of that. */
static bool check_reference(const SequentialTest *test, Error *error) {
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

static bool check_normalized(const SequentialTest *test, Error *error) {
    if (test->metric != METRIC_SCORE)
        return FAIL_INPUT(error, "the normalized Elo model is for sprt, not for a test of points");
    if (test->elo0 < -NORMALIZED_ELO_LIMIT || test->elo1 > NORMALIZED_ELO_LIMIT)
        return FAIL_INPUT(error,
                          "normalized bounds must lie between -%d and %d; for players further "
                          "apart, use the logistic model",
                          NORMALIZED_ELO_LIMIT, NORMALIZED_ELO_LIMIT);
    return test->elo1 - test->elo0 > 0.999 * least_normalized_gap ||
           FAIL_INPUT(error,
                      "a test between normalized bounds so close would never end; set them at "
                      "least %g apart",
                      least_normalized_gap);
}

bool test_validate(const SequentialTest *test, int most_points, Error *error) {
    if (!(test->mean0 < test->mean1))
        return FAIL_INPUT(error, "the test's first bound must be below its second");
    if (!(test->alpha > 0 && test->beta > 0 && test->alpha + test->beta < 1))
        return FAIL_INPUT(error, "alpha and beta must be above 0, and their sum below 1");
    if (test->model == ELO_NORMALIZED)
        return check_normalized(test, error);
    const SequentialTest points = test_of_points(test);
    if (test->points_margin > 0 && test->reference.games > 0 && !check_reference(&points, error))
        return FAIL_WITHIN(error, "in points: ");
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

/* How many pairs it takes to have `growth` times the evidence; 0 if the book is too short. */
static double pairs_for_growth(const SequentialTest *test, const Tally *tally, double growth) {
    const double lines = (double)tally->rounds.lines;
    const double wanted =
        growth * (double)tally_pairs(tally) / tally_inflation(tally, test->metric);
    if (lines < 2 || (double)tally_pairs(tally) < lines)
        return wanted;
    const double correlation = tally_correlation(tally, test->metric);
    const double room = 1 - wanted * correlation / lines;
    return room > 0 && !has_used_up_book(test, tally) ? wanted * (1 - correlation) / room : 0;
}

bool test_book_ran_out(const SequentialTest *test, const Tally *tally, int most_points) {
    return tally->rounds.lines > 1 && tally_pairs(tally) >= tally->rounds.lines &&
           test_games_needed(test, tally, most_points) == 0;
}

/* How far apart the bounds put the mean. Normalized ones go by the deviation of the pairs. */
static double gap_of_means(const SequentialTest *test, const Tally *tally, double variance) {
    if (test->model == ELO_LOGISTIC)
        return test->mean1 - test->mean0;
    const Sample sample = tally_score_sample(tally);
    return (test->elo1 - test->elo0) / sample_normalized_unit(&sample) *
           sqrt(variance * sample_moments(&sample).count);
}

/* The ratio is a random walk. Measured in its own variance ("information"), it takes about
 * distance / drift to reach the bound that it is heading for, and without a drift the product of
 * its distances to both. */
uint64_t test_games_needed(const SequentialTest *test, const Tally *tally, int most_points) {
    if (tally_pairs(tally) == 0 || tally_repeats_one_pair(tally))
        return 0;
    const SprtBounds bounds = sprt_bounds(test->alpha, test->beta);
    const double ratio = ratio_of(test, tally, most_points);
    const double variance = test_variance(test->metric, tally, most_points);
    const double gap = pow(gap_of_means(test, tally, variance), 2);
    const double information = gap / (variance + reference_variance(test, tally));
    const double above = fmax(0, bounds.upper - ratio);
    const double below = fmax(0, ratio - bounds.lower);
    const double more =
        fmin(above * below, (ratio > 0 ? above : below) * information / fabs(ratio));
    const double wanted_variance = gap / (information + more) - reference_variance(test, tally);
    const double pairs =
        wanted_variance > 0 ? pairs_for_growth(test, tally, variance / wanted_variance) : 0;
    if (!(pairs > 0))
        return 0;
    double games = 2 * (pairs - (double)tally_pairs(tally));
    if (is_quadratic(test, most_points))
        games = fmax(games, 2.0 * NORMAL_PAIRS - (double)tally->games);
    games = fmin(fmax(games, 2), 1e15);
    const double unit = pow(10, fmax(0, floor(log10(games)) - 1));
    return (uint64_t)(ceil(games / unit) * unit);
}

/* ---- Speed ---- */

static Moments slowdown_moments(const Slowdown *slowdown) {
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
        slowdown->verdict = judge(slowdown_moments(slowdown), margin, sprt_bounds(alpha, beta));
}

Estimate slowdown_estimate(const Slowdown *slowdown) {
    const Estimate log_ratio = estimate_from_moments(slowdown_moments(slowdown));
    return (Estimate){expm1(log_ratio.value), expm1(log_ratio.low), expm1(log_ratio.high)};
}
