/* What the commands that play matches share: their flags, and a runner with a progress bar. */
#pragma once

#include "bench/runner/runner.h"
#include "cli/command.h"
#include "cli/progress.h"

/* --threads, --db, --json and --quiet. */
extern const Flag playing_flags[];

typedef struct {
    Runner runner;
    Progress progress;
} Playing;

/* --threads, or else the cores that are available; fewer, with a warning, if so many cannot be
 * started. Call it once. */
bool playing_threads(const Args *args, int *threads, Error *error);

/* Opens the database and starts catching Ctrl-C. `playing` must not move afterwards. */
bool playing_open(Playing *playing, const Args *args, StoreMode mode, Error *error);
void playing_close(Playing *playing);

/* Sets each match setting (bench/spec.h) that was given as a flag. */
bool playing_read_settings(const Args *args, MatchSpec *spec, Error *error);

/* Plays what remains of a run and prints its summary. */
Status playing_finish_run(Playing *playing, const Args *args, Run *run, Error *error);

/* Runs the command; or, on any rank of an MPI job but the first, plays for the one that does. */
Status playing_spread(Args *args, Error *error);
