#include "cli/views/pasted_results.h"

#include "bench/stats/phrases.h"
#include "cli/print.h"

#include <inttypes.h>
#include <math.h>

/* To two places, and never -0.00. */
static double rounded(double value) {
    return round(100 * value) / 100 + 0.0;
}

static Phrase figure(double value, const char *unit) {
    return isfinite(value) ? phrase_format("%.2f%s", rounded(value), unit) : (Phrase){"n/a"};
}

static Phrase with_margin(double value, double margin) {
    return isfinite(value) && isfinite(margin)
               ? phrase_format("%.2f +/- %.2f", rounded(value), fmax(margin, 0.01))
               : (Phrase){"n/a"};
}

static double elo_margin(double low, double high) {
    return low > 0 && high < 1 ? (elo_from_score(high) - elo_from_score(low)) / 2 : NAN;
}

/* The error is the usual one, unless arena's own interval is wider, as it is where that fails. */
static void print_strength(const Tally *tally) {
    const Sample sample = tally_score_sample(tally);
    const Moments pairs = sample_moments(&sample);
    const Estimate score = tally_score(tally);
    const double usual = Z_95 * sqrt(pairs.variance / pairs.count);
    const double reach = isnan(score.low) ? NAN : fmax(usual, (score.high - score.low) / 2);
    const double margin = fmax(elo_margin(score.value - reach, score.value + reach),
                               elo_margin(score.low, score.high));
    const Estimate elo = estimate_as_elo(score);
    const Estimate normalized = tally_normalized_elo(tally);
    print_line("Elo: %s, nElo: %s",
               isinf(elo.value) && isfinite(reach) ? phrase_elo(elo).text
                                                   : with_margin(elo.value, margin).text,
               with_margin(normalized.value, normalized.high - normalized.value).text);
    const double *counts = sample.counts;
    const double chance = erfc(Z_95 * (0.5 - score.value) / reach / M_SQRT2) / 2;
    /* Equal players give a clean sweep of the decisive pairs this often. */
    const double sweep = fmin(0.5, exp2(counts[2] - pairs.count));
    print_line("LOS: %s, DrawRatio: %s, PairsRatio: %s",
               figure(isnan(chance) ? NAN : 100 * fmax(sweep, fmin(chance, 1 - sweep)), " %").text,
               figure(100 * counts[2] / pairs.count, " %").text,
               figure((counts[3] + counts[4]) / (counts[0] + counts[1]), "").text);
}

static void print_counts(const Tally *tally) {
    const Scoreline record = tally_record(tally, BOTH_SIDES);
    print_line("Games: %" PRIu64 ", Wins: %" PRIu64 ", Losses: %" PRIu64 ", Draws: %" PRIu64
               ", Points: %.1f (%s)",
               tally->games, record.wins, record.losses, record.draws,
               (double)record.wins + (double)record.draws / 2,
               figure(100 * scoreline_score(record), " %").text);
    const uint64_t *pairs = tally->score_pairs;
    const uint64_t both_drawn = (record.draws - pairs[1] - pairs[3]) / 2;
    print_line("Ptnml(0-2): [%" PRIu64 ", %" PRIu64 ", %" PRIu64 ", %" PRIu64 ", %" PRIu64
               "], WL/DD Ratio: %s",
               pairs[0], pairs[1], pairs[2], pairs[3], pairs[4],
               figure((double)(pairs[2] - both_drawn) / (double)both_drawn, "").text);
}

static void print_test(const SequentialTest *test, double ratio) {
    const SprtBounds bounds = sprt_bounds(test->alpha, test->beta);
    const double share = ratio / (ratio < 0 ? -bounds.lower : bounds.upper);
    print_line("LLR: %.2f (%.1f%%) (%.2f, %.2f) [%.2f, %.2f]%s", rounded(ratio),
               round(1000 * share) / 10 + 0.0, bounds.lower, bounds.upper,
               rounded(test_elo(test, false)), rounded(test_elo(test, true)),
               phrase_model(test).text);
}

void pasted_results_print(const Run *run) {
    const SequentialTest *test = &run->plan.test;
    print_strength(&run->tally);
    print_counts(&run->tally);
    if (test->active && test->metric == METRIC_SCORE && !tally_repeats_one_pair(&run->tally))
        print_test(test, run->test.ratio);
}
