/* Plays runs and stores them as they go.
 *
 *     workers --blocks--> schedule --in index order--> collector --> tally, test, store
 *
 * The collector has a thread of its own, so the workers never wait for the disk unless it is the
 * slower of the two. */
#pragma once

#include "bench/run/run.h"
#include "bench/runner/match.h"
#include "bench/runner/runner.h"

/* Plays what remains of `run`, storing it first if it is new. Returns whether it is now done. If
 * not, its finished games are still stored, and `run->culprit` names a player that is to blame. */
bool run_play(const Runner *runner, Run *run, Error *error);

/* Sets the error for a Ctrl-C that came while playing. Returns false. */
bool runner_interrupted(Error *error);
