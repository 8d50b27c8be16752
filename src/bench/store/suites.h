/* Suites and gates in the database. */
#pragma once

#include "bench/match/suite.h"
#include "bench/store/store.h"

/* NULL on failure. A damaged run is left out, with a warning; but that fails a gate, whose verdict
 * needs every check. bench/suite/check.h reads the verdicts off its runs. */
Suite *store_load_suite(Store *store, int64_t id, Error *error);

/* For one suite among many: such a gate leaves `*suite` NULL, with a warning. */
bool store_try_suite(Store *store, int64_t id, Suite **suite, Error *error);

/* For the files of this folder: adds the stored withdrawals of the suite. */
bool suites_load_withdrawals(Store *store, Suite *suite, Error *error);

/* The latest suite of matches with this id, with this run, and with a run of this label, where
 * those are not 0 or NULL. Leaves `*found` 0 if there is none. */
bool store_find_suite(Store *store, int64_t id, int64_t run, const char *label, int64_t *found,
                      Error *error);

/* The ids of the stored gates, oldest first. */
bool store_find_gates(Store *store, RunIds *found, Error *error);

/* The finished runs, newest first, of the same players under the same conditions as `run`. */
bool store_find_like_runs(Store *store, const Run *run, RunIds *found, Error *error);
