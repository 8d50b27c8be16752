/* Time controls, and the two clocks of a game. */
#pragma once

#include "base/str.h"

/* How much thinking a player may do. What is 0 sets no limit. */
typedef struct {
    double base;      /* seconds on the clock at the start */
    double increment; /* added after each move */
    uint32_t period;  /* `base` is added again after so many moves */
    double move_time; /* seconds for each move, in place of a clock */
    uint64_t nodes;   /* limits of a search, which the player is trusted to keep */
    uint32_t depth;
} TimeControl;

/* Reads 10+0.1, 1:30+1, 40/60, move=200ms, nodes=5000 or depth=8, or several with commas. */
bool time_control_parse(const char *text, TimeControl *control, Error *error);
/* Adds the one standard spelling. */
void time_control_write(const TimeControl *control, Text *text);

/* Whether a player can lose on time, so that its games need not follow from the seed. */
static inline bool time_control_is_timed(const TimeControl *control) {
    return control->base > 0 || control->move_time > 0;
}

static inline bool time_control_is_set(const TimeControl *control) {
    return time_control_is_timed(control) || control->nodes > 0 || control->depth > 0;
}

typedef struct {
    TimeControl control;
    double margin;        /* seconds by which it may overstep */
    double left;          /* seconds, if the control has a base */
    uint32_t moves_to_go; /* in this period, if it has periods */
} Clock;

typedef struct {
    Clock of[2]; /* by side */
} Clocks;

Clock clock_start(const TimeControl *control, double margin);

/* The seconds after which the move that is due loses on time; INFINITY if it cannot. */
double clock_allowance(const Clock *clock);

/* Charges a move that took `seconds`. Returns false if that was more than the allowance. */
bool clock_charge(Clock *clock, double seconds);
