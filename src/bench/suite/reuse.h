/* Which of a planned suite's matches the database holds already. */
#pragma once

#include "bench/run/suite.h"
#include "bench/runner/runner.h"

/* Puts a finished run from the database in the place of each planned one, from entry `first` on,
 * that it can stand for: the same players, unchanged, under the same conditions, with at least as
 * many games.
 *
 * Unless `reasons` is NULL it gets a member for each entry: NULL for one that is reused, and
 * otherwise why it is not. The runner has no store if there is none yet. */
bool reuse_runs(const Runner *runner, Suite *suite, size_t first, Strings *reasons, Error *error);
