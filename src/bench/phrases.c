#include "bench/phrases.h"

#include "base/number.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

PRINTF_LIKE(1) static Phrase phrase(const char *format, ...) {
    Phrase result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

/* Enough decimals, from `least` up, to give the interval's width two digits. */
static int decimals_for(double width, int least) {
    return width > 0 && isfinite(width) ? (int)fmin(12, fmax(least, 1 - floor(log10(width))))
                                        : least;
}

Phrase phrase_score(Estimate score) {
    if (isnan(score.value))
        return phrase("unknown");
    const int decimals = decimals_for(100 * (score.high - score.low), 1);
    if (isnan(score.low))
        return phrase("%.1f%%", 100 * score.value);
    if (score.value == 0 || score.value == 1)
        return phrase("%.0f%% (%s %.*f%%)", 100 * score.value, score.value > 0 ? "above" : "below",
                      decimals, 100 * (score.value > 0 ? score.low : score.high));
    return phrase("%.*f%% (%.*f%% to %.*f%%)", decimals, 100 * score.value, decimals,
                  100 * score.low, decimals, 100 * score.high);
}

static Phrase signed_estimate(Estimate estimate, int least_decimals) {
    const int decimals = decimals_for(estimate.high - estimate.low, least_decimals);
    if (isnan(estimate.value))
        return phrase("unknown");
    if (isinf(estimate.value) && isnan(estimate.low))
        return phrase("unbounded");
    if (isinf(estimate.value))
        return phrase("%s %+.*f", estimate.value > 0 ? "above" : "below", decimals,
                      estimate.value > 0 ? estimate.low : estimate.high);
    if (!isfinite(estimate.low) || !isfinite(estimate.high))
        return phrase("%+.*f", decimals, estimate.value);
    return phrase("%+.*f (%+.*f to %+.*f)", decimals, estimate.value, decimals, estimate.low,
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

Phrase phrase_hypothesis(Metric metric, double mean) {
    if (metric == METRIC_SCORE)
        return phrase("Elo %+.4g", round(elo_from_score(mean) * 1000) / 1000 + 0.0);
    return phrase("%+.4g %spoints a game", mean, metric == METRIC_ADJUSTED ? "adjusted " : "");
}

Phrase phrase_rate(double rate) {
    if (!isfinite(rate))
        return phrase("unknown");
    return rate < 100 ? phrase("%.3g", rate) : phrase("%s", number_count((uint64_t)rate).text);
}
