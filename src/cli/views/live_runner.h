/* A runner that is set up from the flags, and shows its progress as it plays. */
#pragma once

#include "bench/runner/runner.h"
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
