#include "bench/tune/spsa.h"

#include "base/exact_math.h"

#include <math.h>

static double power(double base, double exponent) {
    return exact_exp(exponent * exact_log(base));
}

Gains spsa_gains(uint64_t pair, uint64_t pairs) {
    const double k = (double)pair + 1;
    const double n = (double)pairs;
    const double nudge = power(n / k, 0.101);
    return (Gains){nudge, power(1.1 * n / (0.1 * n + k), 0.602) / nudge};
}

/* Whole numbers are rounded at random, so that on average the fraction counts. Both players share
 * the draw, and the least nudge then always sets them apart. */
Trial spsa_trial(const Parameter *parameter, double value, Gains gains, Rng *rng) {
    const double sign = rng_below(rng, 2) ? 1 : -1;
    const double draw = rng_unit(rng);
    const double nudge = sign * parameter->c_end * gains.nudge;
    Trial trial = {{value + nudge, value - nudge},
                   sign * parameter->r_end * parameter->c_end * gains.step};
    for (int i = 0; i < 2; i++)
        trial.tried[i] = parameter_round(parameter, parameter->whole ? floor(trial.tried[i] + draw)
                                                                     : trial.tried[i]);
    return trial;
}

/* A parameter that does nothing wanders by about a tenth of its range, however long the tuning. */
void parameter_settle(Parameter *parameter, uint64_t pairs) {
    if (parameter->c_end == 0)
        parameter->c_end = (parameter->high - parameter->low) / 10;
    if (parameter->whole)
        parameter->c_end = fmax(0.5, parameter->c_end);
    if (parameter->r_end == 0)
        parameter->r_end =
            (parameter->high - parameter->low) / parameter->c_end / (20 * sqrt((double)pairs));
}

double parameter_clip(const Parameter *parameter, double value) {
    return fmin(parameter->high, fmax(parameter->low, value));
}

double parameter_round(const Parameter *parameter, double value) {
    double scale = 1;
    while (!parameter->whole && (parameter->high - parameter->low) * scale < 1e4)
        scale *= 10;
    return parameter_clip(parameter, round(value * scale) / scale) + 0.0; /* never -0 */
}
