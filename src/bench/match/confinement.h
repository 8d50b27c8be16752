/* What `memory` and `sandbox` ask of a match. Neither is ever silently left out. */
#pragma once

#include "bench/match/spec.h"
#include "process/child.h"

/* It borrows from `spec`. */
Confinement confinement_of(const MatchSpec *spec);

/* Fails if the settings do not go together, or no sandbox can be made here. Also refuses a player
 * that they cannot hold, or whose sandbox would show the home folder or `database`, which may be
 * NULL. */
bool confinement_check_player(const MatchSpec *spec, const PlayerSpec *player, const char *database,
                              Error *error);

/* The folder that the player's sandbox is made from; NULL if it has no sandbox, or is yet to be
 * taken from a commit. */
const char *confinement_folder(const MatchSpec *spec, const PlayerSpec *player);
