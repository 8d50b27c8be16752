/* A runner that is set up from the flags, and shows its progress as it plays. */
#pragma once

#include "bench/run/suite.h"
#include "bench/runner/run_play.h"
#include "cli/flags/runner_flags.h"
#include "cli/views/progress.h"

typedef struct {
    Runner runner;
    Progress progress;
} LiveRunner;

/* Opens the database and starts catching Ctrl-C. `live` must not move afterwards. */
bool live_runner_open(LiveRunner *live, const Args *args, StoreMode mode, Error *error);
void live_runner_close(LiveRunner *live);

/* Plays what remains of a run and prints its summary. */
Status live_runner_finish(LiveRunner *live, const Args *args, Run *run, Error *error);

/* Whether the suite, or if that is NULL the run, may go on after a stop. Prints any doubts. */
bool live_runner_may_resume(const LiveRunner *live, const Args *args, Suite *suite, Run *run,
                            Error *error);

/* Claims and loads a stored suite. NULL if it may not go on. */
Suite *live_runner_take_suite(const LiveRunner *live, const Args *args, int64_t id, Error *error);
