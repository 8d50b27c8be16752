/* How long a suite would take, judged by a few trial games, which are not stored. */
#pragma once

#include "bench/run/suite.h"
#include "bench/runner/runner.h"

enum { FORECAST_SECONDS = 5 }; /* after which no more moves are asked for */

typedef struct {
    double seconds; /* NAN if there was nothing to go by */
    bool at_least;  /* a trial's first game had not ended in time */
    bool at_most;   /* a test may stop its match early */
} Forecast;

/* For a suite that has just been planned, and `threads` workers. */
Forecast forecast_suite(const Runner *runner, const Suite *suite, int threads);
