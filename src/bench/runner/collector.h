/* Takes a match's finished games in index order, tallies them, decides when to stop, and commits
 * them in batches. */
#pragma once

#include "bench/runner/match.h"
#include "bench/runner/schedule.h"
#include "bench/stats/histogram.h"
#include "bench/store/store.h"

typedef struct {
    Run *run;
    Match *match;
    Schedule *schedule;
    Distinct *distinct;
    Error *error; /* set if the run ends as RUN_FAILED */
    Store *store; /* or NULL */
    const Sink *sink;
} Collection;

/* Returns when the run is over for any reason, with its status set and stored, and play stopped. */
void collector_run(const Collection *collection);
