/* Plays runs and stores them as they go.
 *
 *     workers --blocks--> schedule --in index order--> collector --> tally, test, store
 *
 * The collector has a thread of its own, so the workers never wait for the disk unless it is the
 * slower of the two. */
#pragma once

#include "bench/run/run.h"
#include "bench/runner/match.h"
#include "bench/store/store.h"

typedef struct Cluster Cluster;

typedef struct {
    Store *store;       /* or NULL, to keep nothing */
    Spawner *spawner;   /* for outside programs */
    GameLoader *loader; /* for users' own games */
    Cluster *cluster;   /* other machines to play on, or NULL */
    int threads;
    Origin origin;

    /* Optional. Called about ten times a second, from the collector's thread. */
    void (*on_progress)(void *context, const Run *run);
    /* Optional. Called after each round of a tuning, whose games are of no run. */
    void (*on_count)(void *context, uint64_t done, uint64_t games);
    /* Optional. Called before play, if the machine is too small for the threads. */
    void (*on_warning)(void *context, const char *warning);
    void *context;
} Runner;

/* Plays what remains of `run`, storing it first if it is new. Returns whether it is now done. If
 * not, its finished games are still stored, and `run->culprit` names a player that is to blame. */
bool run_play(const Runner *runner, Run *run, Error *error);

/* How many of `wanted` threads to play `match` on, which claims cores if it is to be pinned. It
 * warns if the machine is too small. */
int runner_fit_threads(const Runner *runner, Match *match, int wanted);

/* Sets the error for a Ctrl-C that came while playing. Returns false. */
bool runner_interrupted(Error *error);
