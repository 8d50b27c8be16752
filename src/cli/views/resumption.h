/* Checks that what was broken off may go on, and prints any doubts. */
#pragma once

#include "bench/match/suite.h"
#include "bench/runner/runner.h"
#include "cli/command.h"

bool resumption_allows_run(const Runner *runner, const Args *args, Run *run, Error *error);

/* Claims and loads a stored suite. NULL if it may not go on. */
Suite *resumption_take_suite(const Runner *runner, const Args *args, int64_t id, Error *error);
