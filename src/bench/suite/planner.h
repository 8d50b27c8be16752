/* From a suite file to the Plans that `arena run` plays. Nothing is stored. */
#pragma once

#include "bench/runner/replay.h"
#include "bench/suite/suite_file.h"

/* NULL, with the file and line of the first mistake in `error`, if there is one. */
Suite *suite_plan(const Runner *runner, const SuiteFile *file, const Flags *flags, Error *error);

/* Puts a finished run from the database in the place of each planned one, from entry `first` on,
 * that it can stand for: the same players, unchanged, under the same conditions, with at least as
 * many games.
 *
 * `reasons` gets a member for each entry: NULL for one that is reused, and otherwise why it is not.
 * Without it, a changed player is warned of. The runner has no store if there is none yet. */
bool reuse_runs(const Runner *runner, Suite *suite, size_t first, Strings *reasons, Error *error);

enum { FORECAST_SECONDS = 5 }; /* after which no more moves are asked for */

typedef struct {
    double seconds; /* NAN if there was nothing to go by */
    bool at_least;  /* a trial's first game had not ended in time */
    bool at_most;   /* a test may stop its match early, or many games be played at once */
} Forecast;

/* How long a suite that has just been planned would take, by a few games that are not stored. */
Forecast forecast_suite(const Runner *runner, const Suite *suite, int threads);

/* ---- Swiss rounds ----
 * Pairs a field that is too large for every two to meet, a round at a time. The first round is
 * drawn by lot. In each later one a player meets one of like rating that it has not met.
 *
 * Players are ranked by ratings and not by points, so none needs a bye: one that is left over meets
 * a neighbour who has a match already, and that neighbour sits out the next round. */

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
