/* Whole random games of Go, for Monte Carlo search. */
#pragma once

#include "games/go/rules/position.h"

/* Plays uniformly drawn sensible moves (see sense.h) under the simple ko rule to the end of the
 * game, and returns Black's margin in half points. A game that has not ended after three moves for
 * each point of the board is going round in circles, and is counted as it stands. */
int go_playout(const Go *position, Rng *rng);
