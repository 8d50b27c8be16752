/* What the commands that play matches share: their flags, and a runner with a progress bar. */
#pragma once

#include "bench/runner/runner.h"
#include "cli/command.h"
#include "cli/views/progress.h"

/* --threads, --db, --json and --quiet. */
extern const Flag runner_flags[];

typedef struct {
    Runner runner;
    Progress progress;
} CommandRunner;

/* --threads, or else the cores that are available; fewer, with a warning, if so many cannot be
 * started. Call it once. */
bool runner_flags_threads(const Args *args, int *threads, Error *error);

/* Opens the database and starts catching Ctrl-C. `playing` must not move afterwards. */
bool runner_flags_open(CommandRunner *playing, const Args *args, StoreMode mode, Error *error);
void runner_flags_close(CommandRunner *playing);

/* Sets each match setting (bench/match/spec.h) that was given as a flag. */
bool runner_flags_read_settings(const Args *args, MatchSpec *spec, Error *error);

/* Plays what remains of a run and prints its summary. */
Status runner_flags_finish_run(CommandRunner *playing, const Args *args, Run *run, Error *error);

/* Runs the command; or, on any rank of an MPI job but the first, plays for the one that does. */
Status runner_flags_spread(Args *args, Error *error);
