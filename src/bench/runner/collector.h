/* Takes a match's finished games in index order, tallies them, decides when to stop, and commits
 * them in batches. */
#pragma once

#include "bench/runner/flight.h"
#include "bench/store/store.h"

/* The first seven members are its user's to set, and the others zero. */
typedef struct {
    Run *run;
    Match *match;
    Schedule *schedule;
    Flight *flight;
    Store *store; /* or NULL */
    Distinct distinct;
    bool had_early_games; /* in the store */

    Error error;  /* if the run ends as RUN_FAILED */
    Block *batch; /* tallied, but not yet stored */
    Block **batch_end;
    uint64_t stored_games;
    double clock_zero; /* when the run would have started, had it never been broken off */
    double last_commit, last_progress;
} Collector;

void collector_begin(Collector *collector);

/* Takes what comes within `seconds`, and tells `sink`, which may be NULL. Once the run is over for
 * any reason, its status is stored and play is stopped. Returns false when the workers have left.
 */
bool collector_step(Collector *collector, double seconds, const Sink *sink);

/* After that: keeps for a resume the games that finished while an earlier one had not. */
void collector_keep_early_games(Collector *collector);
