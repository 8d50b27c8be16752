#include "bench/stats/sprt.h"

#include "base/exact_math.h"

/* Stands in for a count of 0, so that every cell stays possible. */
static const double empty_cell = 0.001;

enum { FIT_STEPS = 10 }; /* as in fishtest */

SprtBounds sprt_bounds(double alpha, double beta) {
    return (SprtBounds){exact_log(beta / (1 - alpha)), exact_log((1 - beta) / alpha)};
}

/* The nearest distribution under which the offsets average 0 is p[i] / (1 + x offsets[i]), where x
 * is the root of the falling function sum p[i] offsets[i] / (1 + x offsets[i]). Newton's method
 * finds it, kept between the function's poles by bisection. */
static double find_tilt(const Sample *sample, const double *offsets) {
    double least = 0;
    double most = 0;
    for (size_t i = 0; i < sample->cells; i++) {
        least = offsets[i] < least ? offsets[i] : least;
        most = offsets[i] > most ? offsets[i] : most;
    }
    double low = -1 / most;
    double high = -1 / least;
    double tilt = 0;
    for (int step = 0; step < 200; step++) {
        double value = 0;
        double slope = 0;
        for (size_t i = 0; i < sample->cells; i++) {
            const double term = offsets[i] / (1 + tilt * offsets[i]);
            value += sample->counts[i] * term;
            slope += sample->counts[i] * term * term;
        }
        *(value > 0 ? &low : &high) = tilt;
        /* The step measured against the distance to the nearest pole, squared. */
        const double change = value / slope;
        if (value * change < 1e-18)
            break;
        const double next =
            tilt + change > low && tilt + change < high ? tilt + change : (low + high) / 2;
        if (next == tilt)
            break;
        tilt = next;
    }
    return tilt;
}

static void fit_offsets(const Sample *sample, const double *offsets, double factors[CELLS_MAX]) {
    const double tilt = find_tilt(sample, offsets);
    for (size_t i = 0; i < sample->cells; i++)
        factors[i] = fmax(1 + tilt * offsets[i], 1e-300);
}

/* Fills `factors` with what each observed share is divided by to meet a hypothesis. */
typedef void Fit(const Sample *sample, double hypothesis, double factors[CELLS_MAX]);

static void fit_mean(const Sample *sample, double mean, double factors[CELLS_MAX]) {
    double offsets[CELLS_MAX] = {0};
    for (size_t i = 0; i < sample->cells; i++)
        offsets[i] = sample_cell_value(sample, i) - mean;
    fit_offsets(sample, offsets, factors);
}

/* The mean is to lie `lead` standard deviations above a half. That is not linear in the shares, so
 * it is made linear about the latest fit, starting from equal shares, until it stands still. */
static void fit_lead(const Sample *sample, double lead, double factors[CELLS_MAX]) {
    const double count = sample_moments(sample).count;
    Sample shares = {.cells = sample->cells};
    for (size_t i = 0; i < shares.cells; i++)
        shares.counts[i] = 1 / (double)shares.cells;
    double moved = 1;
    for (int step = 0; step < FIT_STEPS && moved >= 1e-9; step++) {
        const Moments moments = sample_moments(&shares);
        const double deviation = sqrt(moments.variance);
        double offsets[CELLS_MAX] = {0};
        for (size_t i = 0; i < shares.cells; i++) {
            const double value = sample_cell_value(sample, i);
            const double distance = (value - moments.mean) / deviation;
            offsets[i] = value - 0.5 - lead * deviation * (1 + distance * distance) / 2;
        }
        fit_offsets(sample, offsets, factors);
        moved = 0;
        for (size_t i = 0; i < shares.cells; i++) {
            const double share = sample->counts[i] / count / factors[i];
            moved = fmax(moved, fabs(share - shares.counts[i]));
            shares.counts[i] = share;
        }
    }
}

static double ratio_of_fits(const Sample *sample, Fit *fit, double hypothesis0,
                            double hypothesis1) {
    Sample regular = *sample;
    for (size_t i = 0; i < regular.cells; i++)
        regular.counts[i] = regular.counts[i] > 0 ? regular.counts[i] : empty_cell;
    double under0[CELLS_MAX] = {0};
    double under1[CELLS_MAX] = {0};
    fit(&regular, hypothesis0, under0);
    fit(&regular, hypothesis1, under1);
    double ratio = 0;
    for (size_t i = 0; i < regular.cells; i++)
        ratio += regular.counts[i] * exact_log(under0[i] / under1[i]);
    return ratio;
}

double sprt_ratio(const Sample *sample, double mean0, double mean1) {
    return ratio_of_fits(sample, fit_mean, mean0, mean1);
}

double sprt_normalized_ratio(const Sample *sample, double elo0, double elo1) {
    const double unit = sample_normalized_unit(sample);
    return ratio_of_fits(sample, fit_lead, elo0 / unit, elo1 / unit);
}

double sprt_quadratic_ratio(double estimate, double variance, double mean0, double mean1) {
    return (mean1 - mean0) * (2 * estimate - mean0 - mean1) / (2 * variance);
}

/* ---- Verdicts ---- */

const char *const verdict_names[5] = {NULL, "pass", "undecided", "error", "fail"};
