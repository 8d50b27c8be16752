#include "report/plot/plot.h"

bool axis_can_show(const Axis *axis, double value) {
    return isfinite(value) && (!axis->logarithmic || value > 0);
}

void axis_include(Axis *axis, double value) {
    if (!axis_can_show(axis, value))
        return;
    axis->low = axis->has_values ? fmin(axis->low, value) : value;
    axis->high = axis->has_values ? fmax(axis->high, value) : value;
    axis->has_values = true;
}

void axis_include_estimate(Axis *axis, Estimate estimate) {
    axis_include(axis, estimate.value);
    axis_include(axis, estimate.low);
    axis_include(axis, estimate.high);
}

/* The least of 1, 2 or 5 times a power of ten that is `least` or more. */
static double round_step(double least) {
    const double power = pow(10, floor(log10(least)));
    const double digit = least / power - 1e-9;
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

static void add_tick(Axis *axis, double value) {
    if (axis->tick_count < TICKS_MAX && value >= axis->low && value <= axis->high)
        axis->ticks[axis->tick_count++] = value + 0.0; /* never -0 */
}

static void settle_linear(Axis *axis, double ticks) {
    if (axis->from_zero)
        axis_include(axis, 0);
    if (axis->low == axis->high) {
        const double margin = axis->low == 0 ? 1 : fabs(axis->low) / 10;
        const bool is_share = axis->unit == UNIT_SHARE || axis->unit == UNIT_SCORE;
        axis->low -= axis->low == 0 && (is_share || axis->from_zero) ? 0 : margin;
        axis->high += axis->high == 1 && is_share ? 0 : margin;
    }
    const double step =
        fmax(round_step((axis->high - axis->low) / ticks), axis->unit == UNIT_COUNT ? 1 : 0);
    const long long first = llround(floor(axis->low / step + 1e-9));
    const long long last = llround(ceil(axis->high / step - 1e-9));
    axis->low = (double)first * step;
    axis->high = (double)last * step;
    for (long long i = first; i <= last; i++)
        add_tick(axis, (double)i * step);
}

static void settle_logarithmic(Axis *axis, double ticks) {
    const double margin = pow(fmax(axis->high / axis->low, 2), 0.04);
    const double widening = fmax(margin, sqrt(6 * axis->low / axis->high));
    axis->low /= widening;
    axis->high *= widening;
    const double decades = log10(axis->high / axis->low);
    const int stride = (int)ceil(decades / (ticks + 1));
    for (int power = (int)floor(log10(axis->low)); pow(10, power) <= axis->high; power += stride) {
        add_tick(axis, pow(10, power));
        if (3 * decades <= ticks + 1) {
            add_tick(axis, 2 * pow(10, power));
            add_tick(axis, 5 * pow(10, power));
        } else if (2 * decades <= ticks + 1) {
            add_tick(axis, 3 * pow(10, power));
        }
    }
}

void axis_settle(Axis *axis, double ticks) {
    if (!axis->has_values)
        axis_include(axis, 1);
    (axis->logarithmic ? settle_logarithmic : settle_linear)(axis, ticks);
}

double axis_share(const Axis *axis, double value) {
    return axis->logarithmic ? log(value / axis->low) / log(axis->high / axis->low)
                             : (value - axis->low) / (axis->high - axis->low);
}

/* `suffixes` are for ones, thousands, millions and thousands of millions. */
static Phrase in_thousands(double value, const char *const suffixes[4]) {
    size_t group = 0;
    for (; group < 3 && fabs(value) >= 999.5; group++)
        value /= 1000;
    Phrase result;
    snprintf(result.text, sizeof result.text, "%.*g%s", fabs(value) >= 999.5 ? 9 : 6, value,
             suffixes[group]);
    return result;
}

Phrase axis_tick_text(const Axis *axis, double value) {
    Phrase result = {"0"};
    if (axis->unit == UNIT_SHARE || axis->unit == UNIT_SCORE)
        snprintf(result.text, sizeof result.text, "%g%%", 100 * value);
    else if (value == 0)
        return result;
    else if (axis->unit == UNIT_ELO || axis->unit == UNIT_SIGNED)
        snprintf(result.text, sizeof result.text, "%s%g", value < 0 ? "−" : "+", fabs(value));
    else if (axis->unit == UNIT_NANOSECONDS)
        return in_thousands(value, (const char *const[]){" ns", " µs", " ms", " s"});
    else
        return in_thousands(value, (const char *const[]){"", "k", "M", "G"});
    return result;
}

/* The terminal's digits, with the proper sign for microseconds. */
static Phrase phrase_nanoseconds(double value) {
    const Phrase time = number_duration(value * 1e-9);
    const char *micro = strstr(time.text, "us");
    return micro ? phrase_format("%.*sµs", (int)(micro - time.text), time.text)
                 : phrase_format("%s", time.text);
}

Phrase unit_phrase(Unit unit, double value) {
    if (!isfinite(value))
        return (Phrase){"unknown"};
    if (unit == UNIT_ELO)
        return round(value) == 0 ? (Phrase){"0"} : phrase_elo(estimate_exactly(value));
    if (unit == UNIT_SIGNED)
        return phrase_points(estimate_exactly(value));
    if (unit == UNIT_PLAIN)
        return phrase_format("%.6g", value);
    if (unit == UNIT_RATE)
        return phrase_rate(value);
    if (unit == UNIT_COUNT)
        return phrase_format("%s", number_count((uint64_t)value).text);
    if (unit == UNIT_NANOSECONDS)
        return phrase_nanoseconds(value);
    if (value > 0 && value < 0.0005)
        return (Phrase){"<0.1%"};
    return value < 1 && value >= 0.9995 ? (Phrase){">99.9%"}
                                        : phrase_format("%.1f%%", percent_of(value));
}

Phrase unit_phrase_estimate(Unit unit, Estimate estimate) {
    if (isnan(estimate.low))
        return unit_phrase(unit, estimate.value);
    if (unit == UNIT_SCORE)
        return phrase_score(estimate);
    if (unit == UNIT_SIGNED)
        return phrase_points(estimate);
    if (unit == UNIT_ELO)
        return phrase_elo(estimate);
    return phrase_format("%.28s (%.28s to %.28s)", unit_phrase(unit, estimate.value).text,
                         unit_phrase(unit, estimate.low).text,
                         unit_phrase(unit, estimate.high).text);
}
