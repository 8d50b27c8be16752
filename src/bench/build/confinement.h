/* What `memory` and `sandbox` ask of a match. Neither is ever silently left out. */
#pragma once

#include "bench/plan/plan.h"
#include "process/sandbox.h"

/* It borrows from `plan`. */
Confinement confinement_of(const Plan *plan, const PlayerPlan *player);

/* Fails if the player needs a sandbox and none can be made here. Also refuses a player that cannot
 * be held, or whose sandbox would show the home folder or `database`, which may be
 * NULL. */
bool confinement_check_player(const Plan *plan, const PlayerPlan *player, const char *database,
                              Error *error);

/* The folder that the player's sandbox is made from; NULL if it has no sandbox, or is yet to be
 * taken from a commit. */
const char *confinement_folder(const Plan *plan, const PlayerPlan *player);

/* Refuses settings that would have no sandbox to apply to. */
bool confinement_check_used(const Plan *plan, bool any_confined, Error *error);
