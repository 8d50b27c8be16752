/* Knows each outside player by what it reads, for as long as a command lasts.
 *
 * A program is watched. A confined one is all of its folder, less what its builds made. Of a plugin
 * or a server nothing can be seen. A built-in player, or one with a version, has no manifest. */
#pragma once

#include "bench/run/run.h"
#include "process/watcher.h"

/* A zeroed one is ready. Only one thread may use it at a time. */
typedef struct {
    Map readings;                 /* by player */
    Map recalled, answers, shown; /* so that nothing is worked out twice */
} Witness;

void witness_free(Witness *witness);

bool player_has_manifest(const PlayerPlan *player);

/* Returns the trail to launch the player with, for so many workers; or NULL. */
Trail *witness_begin(Witness *witness, const Plan *plan, Role role, int workers);

/* Whether the player is still all that it has been seen to be, and if it has a rev, has kept to its
 * commit. The error names the files. */
bool witness_check(Witness *witness, const Plan *plan, Role role, Error *error);

/* Those that have no more `users`, of which witness_begin adds one. */
void witness_close_trails(Witness *witness);

/* All that has been seen of the player, to be freed; or NULL.  */
char *witness_manifest(Witness *witness, const Plan *plan, Role role);

/* Gives the run those of its players, and returns whether that changes it. */
bool witness_note(Witness *witness, Run *run);

/* Holds the player from now on to a stored manifest too, or to a revision of 2.0.0; or NULL. */
void witness_recall(Witness *witness, const Plan *plan, Role role, const char *manifest);

/* Why a player that has one cannot be taken for the one of a stored manifest, as in "has changed:
 * eval.py"; or NULL. It lasts as long as the witness. */
const char *witness_objection(Witness *witness, const Plan *plan, Role role, const char *manifest);
