/* Whether what a stored run names may be run without asking. A database can say anything, so each
 * run is signed when it is first stored, with a key that is the user's own and lies outside it, in
 * $XDG_STATE_HOME/arena/key. */
#pragma once

#include "bench/run/run.h"

/* If the key cannot be kept, the run is left unsigned, and the user is only asked later. */
void trust_sign(Run *run);

/* Whether `resume` may pick the run by itself: it was begun here, or else nobody signed it and it
 * names nothing to run. */
bool trust_may_pick(const Run *run);

/* Fails, with the commands, if the run's game, or `with_players` its players, would run any that
 * this user did not give. */
bool trust_check(const Run *run, bool with_players, Error *error);
