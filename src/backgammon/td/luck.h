/* The luck of a backgammon roll: the built-in evaluator's equity after the best play of that roll,
 * less the mean of the same over all the rolls that could have come. Its expectation is exactly
 * zero however good the evaluator is and whoever plays, and it is the same on every CPU. */
#pragma once

#include "engine/game/game.h"

typedef struct Luck Luck; /* for one thread */

Luck *luck_new(Error *error); /* NULL on failure */
void luck_free(Luck *luck);   /* accepts NULL */

/* In points, for the side to move, of the dice in a PHASE_MOVE state. */
double luck_of_roll(Luck *luck, const State *rolled);
