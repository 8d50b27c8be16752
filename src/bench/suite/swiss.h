/* Pairs a field that is too large for every two to meet, a round at a time. The first round is
 * drawn by lot. In each later one a player meets one of like rating that it has not met.
 *
 * Players are ranked by ratings and not by points, so none needs a bye: one that is left over meets
 * a neighbour who has a match already, and that neighbour sits out the next round. */
#pragma once

#include "bench/run/suite.h"
#include "bench/runner/replay.h"
#include "bench/runner/runner.h"

enum { SWISS_ROUNDS_LEAST = 3, SWISS_ROUNDS_MOST = 50 };

/* How many rounds a field plays if the file does not say. */
int swiss_default_rounds(size_t players);

/* Adds the next round of each field that has one left; all its earlier entries must have been
 * played. If the suite `reuses`, a round begins with those pairings of the same round of the last
 * Swiss suite in the store that can be reused, so that one resubmission does not upset them all. */
bool swiss_add_round(const Runner *runner, Suite *suite, Error *error);

/* reuse_runs for a suite that has just been planned, whose first round is paired again for it. */
bool swiss_reuse(const Runner *runner, Suite *suite, Strings *reasons, Error *error);

/* Readies the fields of a stored suite for more rounds, from the runs that they have. Fails if a
 * player has changed. */
bool swiss_restore(const Runner *runner, Suite *suite, Error *error);
