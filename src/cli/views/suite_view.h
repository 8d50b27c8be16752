/* Plays a suite or a gate with its output: shared by run, gate and resume. */
#pragma once

#include "bench/suite/forecast.h"
#include "bench/suite/planner.h"
#include "cli/views/live_runner.h"

/* The match settings that were given as flags. `args` must outlive the result. */
Overrides suite_view_overrides(const Args *args);

/* What would be played, with the `reasons` of reuse_runs, or NULL, and how long it would take. */
void suite_view_plan(const Args *args, const Suite *suite, const json_t *reasons,
                     Forecast forecast);

/* Plays what remains, with a line for each match or check, and prints nothing else. */
bool suite_view_play(LiveRunner *live, const Args *args, Suite *suite, Error *error);

/* The same, followed by the tables or the gate's verdict. */
Status suite_view_finish(LiveRunner *live, const Args *args, Suite *suite, Error *error);
