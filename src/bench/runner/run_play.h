/* Plays runs and stores them as they go.
 *
 *     workers --blocks--> schedule --in index order--> collector --> tally, test, store
 *
 * The thread that directs the workers is the collector, so they never wait for the disk unless it
 * is the slower of the two. */
#pragma once

#include "bench/runner/workers.h"

/* Plays what remains of `run`, storing it first if it is new. Returns whether it is now done. If
 * not, its finished games are still stored, and `run->culprit` names a player that is to blame. */
bool run_play(const Runner *runner, Run *run, Error *error);

/* The same in steps, for a director that has several runs going. */
typedef struct Playing Playing;

#define RUN_STEP_SECONDS 0.05

Playing *run_start(const Runner *runner, Run *run, Error *error); /* NULL on failure */

/* Waits up to `seconds`; with none, it shows no progress. Returns false when it may finish. */
bool run_step(Playing *playing, double seconds);

/* If it is not yet time, play is stopped. */
bool run_finish(Playing *playing, Error *error);

/* Sets the error for a Ctrl-C that came while playing. Returns false. */
bool runner_interrupted(Error *error);
