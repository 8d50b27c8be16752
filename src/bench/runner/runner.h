/* A Runner has all that playing needs, and lasts for a command. Matches, suites, gates, tunings,
 * replays and benchmarks all play through it. */
#pragma once

#include "bench/build/builder.h"
#include "bench/runner/game_loader.h"
#include "bench/runner/witness.h"
#include "bench/store/store.h"

typedef struct Crew Crew; /* bench/runner/workers.h */

typedef struct {
    /* Its user's to set. */
    Sink sink;
    const char *database;
    bool trusts;                   /* it runs whatever a stored run names */
    const struct Cluster *cluster; /* other machines to play on, or NULL */
    Reserve *reserve;              /* keeps programs from one match to the next; or NULL */

    /* From runner_open on. */
    Spawner *spawner;   /* for outside programs; or NULL */
    GameLoader *loader; /* for users' own games */
    Builder *builder;
    Witness *witness;

    /* From runner_begin on. */
    Store *store;
    int threads;
    Origin origin;
    Crew *crew; /* in the copy that crew_direct makes */
} Runner;

/* With `seats_players`, call it while the process has one thread. The runner must not move after
 * this. A zeroed one builds and loads nothing, and plays only built-in players. */
bool runner_open(Runner *runner, bool seats_players, Error *error);
void runner_close(Runner *runner);
CLEANUP_VALUE(Runner, runner_close);

/* Starts the workers, opens the database, and catches Ctrl-C from now on. */
bool runner_begin(Runner *runner, int threads, StoreMode mode, Error *error);

/* Starts OpenMP's threads, and returns how many a parallel region may ask for from now on:
 * `wanted`, or with a warning fewer. OpenMP would end the process, so arena finds out first. Call
 * it once. */
int runner_secure_threads(const Runner *runner, int wanted);

/* How many of `wanted` workers have room to start `programs` outside programs each, and those a few
 * processes of their own; at least 1. */
int runner_threads_with_programs(int wanted, int programs);
