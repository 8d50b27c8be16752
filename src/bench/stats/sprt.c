#include "bench/stats/sprt.h"

#include "base/exact_math.h"

#include <math.h>

/* Stands in for a count of 0, so that every cell stays possible. */
static const double empty_cell = 0.001;

SprtBounds sprt_bounds(double alpha, double beta) {
    return (SprtBounds){exact_log(beta / (1 - alpha)), exact_log((1 - beta) / alpha)};
}

/* The nearest distribution with the wanted mean is p[i] / (1 + x offsets[i]), where x is the root
 * of the falling function sum p[i] offsets[i] / (1 + x offsets[i]). Newton's method finds it, kept
 * between the function's poles by bisection. */
static double find_tilt(const Sample *sample, const double *offsets) {
    double low = -1 / offsets[sample->cells - 1];
    double high = -1 / offsets[0];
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

/* Fills `factors` with what each observed share is divided by to give the mean `mean`. */
static void fit(const Sample *sample, double mean, double factors[CELLS_MAX]) {
    double offsets[CELLS_MAX] = {0};
    for (size_t i = 0; i < sample->cells; i++)
        offsets[i] = (double)i / (double)(sample->cells - 1) - mean;
    const double tilt = find_tilt(sample, offsets);
    for (size_t i = 0; i < sample->cells; i++)
        factors[i] = fmax(1 + tilt * offsets[i], 1e-300);
}

double sprt_ratio(const Sample *sample, double mean0, double mean1) {
    Sample regular = *sample;
    for (size_t i = 0; i < regular.cells; i++)
        regular.counts[i] = regular.counts[i] > 0 ? regular.counts[i] : empty_cell;
    double under0[CELLS_MAX] = {0};
    double under1[CELLS_MAX] = {0};
    fit(&regular, mean0, under0);
    fit(&regular, mean1, under1);
    double ratio = 0;
    for (size_t i = 0; i < regular.cells; i++)
        ratio += regular.counts[i] * exact_log(under0[i] / under1[i]);
    return ratio;
}

double sprt_quadratic_ratio(double estimate, double variance, double mean0, double mean1) {
    return (mean1 - mean0) * (2 * estimate - mean0 - mean1) / (2 * variance);
}
