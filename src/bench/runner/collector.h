/* Takes a match's finished games in index order, tallies them, decides when to stop, and commits
 * them in batches. */
#pragma once

#include "bench/match/match.h"
#include "bench/runner/runner.h"
#include "bench/runner/schedule.h"
#include "bench/stats/distinct.h"

enum { FORFEIT_STREAK_LIMIT = 10 }; /* so many forfeits running end a match */

typedef struct {
    const Runner *runner;
    Run *run;
    Match *match;
    Schedule *schedule;
    Distinct *distinct;
    Error *error; /* set if the run does not end as RUN_DONE */
} Collection;

/* Returns when the run is over for any reason, with its status set and stored, and play stopped. */
void collector_run(const Collection *collection);
