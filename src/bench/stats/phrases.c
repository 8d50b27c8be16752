#include "bench/stats/phrases.h"

/* Enough decimals, from `least` up, to give the interval's width two digits. */
static int decimals_for(double width, int least) {
    return width > 0 && isfinite(width) ? (int)fmin(12, fmax(least, 1 - floor(log10(width))))
                                        : least;
}

Phrase phrase_score(Estimate score) {
    if (isnan(score.value))
        return phrase_format("unknown");
    const int decimals = decimals_for(100 * (score.high - score.low), 1);
    if (isnan(score.low))
        return phrase_format("%.1f%%", percent_of(score.value));
    if (score.value == 0 || score.value == 1)
        return phrase_format("%.0f%% (%s %.*f%%)", 100 * score.value,
                             score.value > 0 ? "above" : "below", decimals,
                             100 * (score.value > 0 ? score.low : score.high));
    return phrase_format("%.*f%% (%.*f%% to %.*f%%)", decimals, percent_of(score.value), decimals,
                         100 * score.low, decimals, 100 * score.high);
}

static Phrase signed_estimate(Estimate estimate, int least_decimals) {
    const int decimals = decimals_for(estimate.high - estimate.low, least_decimals);
    if (fabs(estimate.value) < pow(10, -decimals) / 2)
        estimate.value = 0; /* not -0 */
    if (isnan(estimate.value))
        return phrase_format("unknown");
    if (isinf(estimate.value) && isnan(estimate.low))
        return phrase_format("unbounded");
    if (isinf(estimate.value))
        return phrase_format("%s %+.*f", estimate.value > 0 ? "above" : "below", decimals,
                             estimate.value > 0 ? estimate.low : estimate.high);
    if (!isfinite(estimate.low) || !isfinite(estimate.high))
        return phrase_format("%+.*f", decimals, estimate.value);
    return phrase_format("%+.*f (%+.*f to %+.*f)", decimals, estimate.value, decimals, estimate.low,
                         decimals, estimate.high);
}

Phrase phrase_elo(Estimate elo) {
    return signed_estimate(elo, 0);
}

Phrase phrase_points(Estimate points) {
    return signed_estimate(points, 3);
}

Phrase phrase_measure(Metric metric, Estimate estimate) {
    return metric == METRIC_SCORE ? phrase_score(estimate) : phrase_points(estimate);
}

Phrase phrase_bound(const SequentialTest *test, bool passing) {
    if (test->metric == METRIC_SCORE)
        return phrase_format("%s %+.4g", test->model == ELO_NORMALIZED ? "nElo" : "Elo",
                             round(test_elo(test, passing) * 1000) / 1000 + 0.0);
    return phrase_format("%+.4g %spoints a game", passing ? test->mean1 : test->mean0,
                         test->metric == METRIC_ADJUSTED ? "adjusted " : "");
}

Phrase phrase_model(const SequentialTest *test) {
    return test->metric == METRIC_SCORE ? phrase_format(" (%s Elo)", elo_model_names[test->model])
                                        : (Phrase){""};
}

static Phrase phrase_lead(double margin) {
    return margin == 0 ? phrase_format("level")
                       : phrase_format("%c by %g", margin > 0 ? 'A' : 'B', fabs(margin));
}

Phrase phrase_margin(const GameResult *result) {
    Phrase phrase = phrase_lead(result->margin);
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        if (result_is_disputed_by(result, role))
            phrase = phrase_format("%s; %c disputes it, and counts %s", phrase.text, "AB"[role],
                                   phrase_lead(result->opinions[role]).text);
    return phrase;
}

Phrase phrase_rate(double rate) {
    if (!isfinite(rate))
        return phrase_format("unknown");
    return rate < 100 ? phrase_format("%.3g", rate)
                      : phrase_format("%s", number_count((uint64_t)rate).text);
}

Phrase phrase_count(uint64_t count, const char *noun) {
    const char *plural = strchr("sh", noun[strlen(noun) - 1]) ? "es" : "s";
    return phrase_format("%s %s%s", number_count(count).text, noun, count == 1 ? "" : plural);
}

Phrase phrase_stakes(const Tally *tally) {
    static const char *const ignored[2][2] = {
        {"", "; B never doubles and always takes"},
        {"; A never doubles and always takes", "; neither player ever doubles"}};
    return phrase_format("the largest was %d%s", tally->largest_stake,
                         ignored[tally->ignored_stakes[ROLE_A]][tally->ignored_stakes[ROLE_B]]);
}
