/* Whether a stored run's game may be loaded without asking. A database can say anything, so the
 * answer lies outside it: $XDG_STATE_HOME/arena/played lists the runs of their own games that this
 * user has played here, each with its command and its folder. */
#pragma once

#include "bench/match/run.h"

/* Does nothing for a built-in game. If the list cannot be written, the user is only asked later. */
void trust_note_played(const Run *run);

/* Lends `loader` to the run if it is in the list, or if the user `insists`. Otherwise a run that
 * needs one fails, with the command that it would start. */
bool trust_lend(Run *run, GameLoader *loader, bool insists, Error *error);
