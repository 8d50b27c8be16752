/* Suites and gates in the database. */
#pragma once

#include "bench/match/suite.h"
#include "bench/store/store.h"

/* NULL on failure, and so if one of its runs is damaged or deleted: a verdict needs every check. */
Suite *store_load_gate(Store *store, int64_t id, Error *error);

/* For one gate among many: such a one leaves `*gate` NULL, with a warning. */
bool store_try_gate(Store *store, int64_t id, Suite **gate, Error *error);

/* The latest suite of matches with this id, with this run, and with a run of this label, where
 * those are not 0 or NULL. Leaves `*found` 0 if there is none. */
bool store_find_suite(Store *store, int64_t id, int64_t run, const char *label, int64_t *found,
                      Error *error);

/* The ids of the stored gates, oldest first. */
bool store_find_gates(Store *store, RunIds *found, Error *error);

/* The finished runs, newest first, of the same players under the same conditions as `run`. */
bool store_find_like_runs(Store *store, const Run *run, RunIds *found, Error *error);

/* The rows of `withdrawals`, oldest first. NULL on failure. */
json_t *store_load_withdrawals(Store *store, Error *error);
