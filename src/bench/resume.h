/* Whether a stored run may be continued by this build, with the players as they are now. */
#pragma once

#include "bench/store/store.h"

/* Fails, with the reason, if the run is still going, if a player's fingerprint has changed, or if
 * its latest games come out differently when they are played again. */
bool resume_check(Store *store, const Run *run, Error *error);
