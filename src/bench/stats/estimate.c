#include "bench/stats/estimate.h"

#include "base/exact_math.h"

#include <stdlib.h>

enum {
    FEW_SURPRISES = 3, /* up to here Wilson's bound near 0 or 1 is too tight */
    FEW_DECISIVE = 20, /* up to here the variance of a mostly even sample is too uncertain */
    FEW_LINES = 20,    /* and so is that of a book, which no further games can improve on */
};

Moments sample_moments(const Sample *sample) {
    Moments moments = {0};
    for (size_t i = 0; i < sample->cells; i++) {
        moments.count += sample->counts[i];
        moments.mean += sample->counts[i] * sample_cell_value(sample, i);
    }
    moments.mean /= moments.count;
    for (size_t i = 0; i < sample->cells; i++) {
        const double deviation = sample_cell_value(sample, i) - moments.mean;
        moments.variance += sample->counts[i] * deviation * deviation;
    }
    moments.variance /= moments.count;
    return moments;
}

static bool is_one_result(const Sample *sample, Moments moments) {
    for (size_t i = 0; i < sample->cells; i++)
        if (sample->counts[i] == moments.count)
            return true;
    return false;
}

double sample_effective_size(const Sample *sample) {
    const Moments moments = sample_moments(sample);
    if (is_one_result(sample, moments))
        return moments.count;
    const double size = moments.count * moments.mean * (1 - moments.mean) / moments.variance;
    return sample->from_book && moments.count <= FEW_LINES ? fmin(size, 2 * moments.count) : size;
}

static Estimate wilson(double mean, double size) {
    const double pull = Z_95 * Z_95 / size;
    const double centre = (mean + pull / 2) / (1 + pull);
    const double reach = sqrt(pull * mean * (1 - mean) + pull * pull / 4) / (1 + pull);
    return (Estimate){mean, centre - reach, centre + reach};
}

/* The chance of an event at which `events` or fewer in `trials` have probability `tail`. */
static double binomial_bound(int events, double trials, double tail) {
    double low = 0;
    double high = 1;
    for (int step = 0; step < 64; step++) {
        const double chance = (low + high) / 2;
        double term = exp(trials * log1p(-chance));
        double sum = term;
        for (int i = 1; i <= events; i++) {
            term *= (trials - i + 1) / i * chance / (1 - chance);
            sum += term;
        }
        *(sum > tail ? &low : &high) = chance;
    }
    return low;
}

static bool is_commonest(const Sample *sample, size_t cell) {
    for (size_t i = 0; i < sample->cells; i++)
        if (sample->counts[i] > sample->counts[cell])
            return false;
    return true;
}

/* When nearly all pairs fall in one cell, the few others are rare events, and their exact binomial
 * bounds may reach further than Wilson's. */
static void widen_for_rare_events(const Sample *sample, size_t usual, Moments moments,
                                  Estimate *estimate) {
    const double events = moments.count - sample->counts[usual];
    const bool at_an_end = usual == 0 || usual == sample->cells - 1;
    if (events == 0 || events > (at_an_end ? FEW_SURPRISES : FEW_DECISIVE))
        return;
    const double base = sample_cell_value(sample, usual);
    const double effect = (moments.mean - base) * moments.count / events;
    const double chance = at_an_end ? binomial_bound((int)events - 1, moments.count, 0.975)
                                    : binomial_bound((int)ceil(events), moments.count, 0.025);
    estimate->low = fmin(estimate->low, base + effect * chance);
    estimate->high = fmax(estimate->high, base + effect * chance);
}

Estimate estimate_from_sample(const Sample *sample) {
    const Moments moments = sample_moments(sample);
    if (moments.count == 0)
        return (Estimate){NAN, NAN, NAN};
    const double sweep = pow(0.05, 1 / moments.count);
    if (sample->counts[0] == moments.count)
        return (Estimate){0, 0, 1 - sweep};
    if (sample->counts[sample->cells - 1] == moments.count)
        return (Estimate){1, sweep, 1};
    Estimate estimate = wilson(moments.mean, sample_effective_size(sample));
    for (size_t cell = 0; cell < sample->cells; cell++)
        if (is_commonest(sample, cell))
            widen_for_rare_events(sample, cell, moments, &estimate);
    return estimate;
}

Estimate estimate_from_moments(Moments moments) {
    if (moments.count < 5 || moments.variance <= 0)
        return (Estimate){moments.mean, NAN, NAN};
    /* Student's t, by the first terms of its expansion in the normal quantile. */
    const double freedom = moments.count - 1;
    const double t = Z_95 + 2.3723 / freedom + 2.8225 / (freedom * freedom);
    const double reach = t * sqrt(moments.variance / freedom);
    return (Estimate){moments.mean, moments.mean - reach, moments.mean + reach};
}

Estimate estimate_around(double value, Estimate of_pairs) {
    if (isnan(of_pairs.low))
        return (Estimate){value, NAN, NAN};
    return (Estimate){value, fmin(of_pairs.low, value), fmax(of_pairs.high, value)};
}

double elo_from_score(double score) {
    return 400 * log10(score / (1 - score));
}

double score_from_elo(double elo) {
    return 1 / (1 + exact_exp(-elo * M_LN10 / 400));
}

Estimate estimate_as_elo(Estimate score) {
    return (Estimate){elo_from_score(score.value), elo_from_score(score.low),
                      elo_from_score(score.high)};
}

double sample_normalized_unit(const Sample *sample) {
    return 800 / M_LN10 / sqrt((double)(sample->cells - 1) / 2);
}

/* The usual error takes the deviation as known. In a lopsided match it is not, and where the delta
 * method finds an error over a tenth larger, that is taken instead. */
Estimate estimate_normalized_elo(const Sample *sample) {
    const Moments moments = sample_moments(sample);
    if (is_one_result(sample, moments))
        return (Estimate){NAN, NAN, NAN};
    const double deviation = sqrt(moments.variance);
    const double lead = (moments.mean - 0.5) / deviation;
    double squares = 0;
    for (size_t i = 0; i < sample->cells; i++) {
        const double distance = (sample_cell_value(sample, i) - moments.mean) / deviation;
        const double influence = distance - lead * (distance * distance - 1) / 2;
        squares += sample->counts[i] * influence * influence;
    }
    const double spread = sqrt(squares / moments.count);
    const double reach = Z_95 * (spread > 1.1 ? spread : 1) / sqrt(moments.count);
    const double unit = sample_normalized_unit(sample);
    return (Estimate){unit * lead, unit * (lead - reach), unit * (lead + reach)};
}

enum { EXACT_PAIRS = 400 }; /* with more uneven pairs than this, the interval is good enough */

/* Between equal players each uneven pair was as likely to go the other way. This is the chance of
 * a lead at least as large, for either, when `narrow` pairs count 1 and `wide` pairs count 2. */
static double chance_of_lead(long narrow, long wide, long lead) {
    double chances[2 * EXACT_PAIRS + 1] = {1}; /* of A's pairs adding up to each total */
    long most = 0;
    for (long pair = 0; pair < narrow + wide; pair++) {
        const long worth = pair < narrow ? 1 : 2;
        for (long total = most += worth; total >= 0; total--)
            chances[total] = (chances[total] + (total >= worth ? chances[total - worth] : 0)) / 2;
    }
    double chance = 0;
    for (long total = 0; total <= most; total++)
        chance += labs(2 * total - most) >= labs(lead) ? chances[total] : 0;
    return chance;
}

double estimate_widening(double tests) {
    double z = Z_95;
    for (int step = 0; tests > 1 && step < 40; step++)
        z += log(erfc(z / M_SQRT2) * tests / 0.05) / (z + 1);
    return z / Z_95;
}

int leader_of(const Sample *pairs, Estimate score, double tests) {
    const int leader = (score.low > 0.5) - (score.high < 0.5);
    const double *counts = pairs->counts;
    const long narrow = lround(counts[1] + counts[3]);
    const long wide = lround(counts[0] + counts[4]);
    const long lead = lround(counts[3] - counts[1] + 2 * (counts[4] - counts[0]));
    const bool is_sure = !leader || narrow + wide > EXACT_PAIRS ||
                         chance_of_lead(narrow, wide, lead) <= 0.05 / tests;
    return is_sure ? leader : 0;
}

/* ---- Rounds of a book ---- */

void rounds_add(Rounds *rounds, uint64_t pair, const double values[ROUNDS_MEASURES]) {
    if (rounds->lines < 2)
        return;
    const uint64_t stride = (rounds->lines - 1) / WATCHED_LINES + 1;
    const uint64_t place = pair % rounds->lines;
    if (place % stride != 0)
        return;
    const size_t line = place / stride;
    const double earlier = (double)rounds->visits[line]++;
    rounds->pairs++;
    rounds->replays += earlier > 0;
    for (size_t i = 0; i < ROUNDS_MEASURES; i++) {
        LineSums *sums = &rounds->measures[i];
        const double deviation = earlier > 0 ? values[i] - sums->by_line[line] / earlier : 0;
        sums->within += deviation * deviation * earlier / (earlier + 1);
        sums->by_line[line] += values[i];
        sums->sum += values[i];
        sums->squares += values[i] * values[i];
    }
}

double rounds_visits(uint64_t lines, uint64_t pairs) {
    if (lines < 2 || pairs <= lines)
        return 1;
    const uint64_t whole = pairs / lines;
    return (double)whole + (double)(pairs % lines) * (double)(whole + 1) / (double)pairs;
}

double rounds_correlation(const Rounds *rounds, size_t measure, double variance, double surprise) {
    if (rounds->replays == 0 || variance <= 0)
        return 1;
    const LineSums *sums = &rounds->measures[measure];
    const double count = (double)rounds->pairs;
    const double total = (sums->squares - sums->sum * sums->sum / count) / (count - 1);
    const double within = sums->within / (double)rounds->replays;
    const double measured = total > 0 ? fmax(0, 1 - within / total) : 1;
    const double seen = count - (double)rounds->replays;
    const double doubt = 2 * sqrt(2 / seen) * (measured + (1 - measured) * seen / count);
    return fmin(1, measured + doubt + surprise / (double)rounds->lines / variance);
}
