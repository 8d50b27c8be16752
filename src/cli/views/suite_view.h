/* A suite's output, before it is played and after. */
#pragma once

#include "bench/suite/forecast.h"
#include "cli/command.h"

/* What would be played, with the `reasons` of reuse_runs, or NULL, and how long it would take. */
void suite_view_plan(const Args *args, const Suite *suite, const Strings *reasons,
                     Forecast forecast);

/* The tables of a suite of matches. */
Status suite_view_results(const Args *args, Suite *suite, Error *error);
