/* An axis: what it measures, the range that holds its values, and round numbers to mark on it. */
#pragma once

#include "bench/stats/phrases.h"

typedef enum {
    UNIT_COUNT,       /* 12,000, or 12k on an axis */
    UNIT_SHARE,       /* 0.5 is 50% */
    UNIT_SCORE,       /* the same, for a score with its interval */
    UNIT_ELO,         /* +120 */
    UNIT_SIGNED,      /* +1.250 */
    UNIT_NANOSECONDS, /* 1.5 µs */
    UNIT_RATE,        /* 3.75, or 56,280 */
    UNIT_PLAIN,       /* -0.25, or 1200 */
} Unit;

enum { TICKS_MAX = 24 };

typedef struct {
    const char *label; /* with its unit */
    Unit unit;
    bool logarithmic;
    bool from_zero;

    /* Set by axis_include and axis_settle. */
    bool has_values;
    double low, high;
    double ticks[TICKS_MAX];
    size_t tick_count;
} Axis;

bool axis_can_show(const Axis *axis, double value);

/* Widens the axis to hold `value`, if it can show that. */
void axis_include(Axis *axis, double value);
void axis_include_estimate(Axis *axis, Estimate estimate);

/* Rounds the range outwards, and picks about `ticks` ticks. */
void axis_settle(Axis *axis, double ticks);

/* Where `value` lies: 0 at the low end, and 1 at the high. */
double axis_share(const Axis *axis, double value);

/* As short as it can be. */
NumberText axis_tick_text(const Axis *axis, double value);

/* For a table: a value, and a value with its interval if it has one. */
Phrase unit_phrase(Unit unit, double value);
Phrase unit_phrase_estimate(Unit unit, Estimate estimate);
