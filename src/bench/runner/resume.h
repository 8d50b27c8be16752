/* Whether a stored run may be continued by this build, with the players as they are now. */
#pragma once

#include "bench/match/revision.h"
#include "bench/store/store.h"

/* Serves any number of runs. All but the first three start as 0. */
typedef struct {
    GameLoader *loader; /* which each run is lent */
    const Builder *builder;
    bool trusts; /* whatever the runs name */
    Revisions revisions;
    Text doubts; /* a line for each player that may have changed, to be shown to the user */
} Resumption;

/* Fails, with the reason, if the run is still going, if a player has changed, or if its latest
 * games come out differently when they are played again. */
bool resume_check(Store *store, Run *run, Resumption *resumption, Error *error);
void resumption_free(Resumption *resumption);
