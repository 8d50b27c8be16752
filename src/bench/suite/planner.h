/* From a suite file to the Plans that `arena run` plays. Nothing is stored. */
#pragma once

#include "bench/runner/runner.h"
#include "bench/suite/suite_file.h"

/* NULL, with the file and line of the first mistake in `error`, if there is one. */
Suite *suite_plan(const Runner *runner, const SuiteFile *file, const Flags *flags, Error *error);

/* Puts a finished run from the database in the place of each planned one, from entry `first` on,
 * that it can stand for: the same players, unchanged, under the same conditions, with at least as
 * many games.
 *
 * Unless `reasons` is NULL it gets a member for each entry: NULL for one that is reused, and
 * otherwise why it is not. The runner has no store if there is none yet. */
bool reuse_runs(const Runner *runner, Suite *suite, size_t first, Strings *reasons, Error *error);

enum { FORECAST_SECONDS = 5 }; /* after which no more moves are asked for */

typedef struct {
    double seconds; /* NAN if there was nothing to go by */
    bool at_least;  /* a trial's first game had not ended in time */
    bool at_most;   /* a test may stop its match early */
} Forecast;

/* How long a suite that has just been planned would take, by a few games that are not stored. */
Forecast forecast_suite(const Runner *runner, const Suite *suite, int threads);
