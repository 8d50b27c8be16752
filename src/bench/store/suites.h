/* Suites and gates in the database. */
#pragma once

#include "bench/run/suite.h"
#include "bench/store/store.h"

/* For a gate among many: one with a damaged or deleted run leaves `*gate` NULL, with a warning. */
bool store_try_gate(Store *store, int64_t id, Suite **gate, Error *error);

/* The latest suite of matches with this id, with this run, and with a run of this label, where
 * those are not 0 or NULL. Leaves `*found` 0 if there is none. */
bool store_find_suite(Store *store, int64_t id, int64_t run, const char *label, int64_t *found,
                      Error *error);

/* The ids of the stored gates, oldest first. */
bool store_find_gates(Store *store, RunIds *found, Error *error);

/* The finished runs, newest first, of the same players in the same game as `plan`, and unless
 * `any_conditions` with the same openings and rules. */
bool store_find_like_runs(Store *store, const Plan *plan, bool any_conditions, RunIds *found,
                          Error *error);

/* The rows of `withdrawals`, oldest first. NULL on failure. */
json_t *store_load_withdrawals(Store *store, Error *error);

/* ---- Entries ----
 * A suite in the database, with only one of its runs in memory at a time. */

/* Stores a new suite with all its runs, those not yet played as planned, in one transaction. So
 * the database alone says what is left to do, whatever becomes of the file. It is claimed. */
bool store_add_entries(Store *store, Suite *suite, Error *error);

/* The same for the entries from `first` on, which a new round has added to a stored suite. */
bool store_add_round(Store *store, Suite *suite, size_t first, Error *error);

/* The pairings of that round of the latest Swiss suite, other than `suite`, that reached it in
 * this game: an array of {"a", "b"}, or NULL on failure. */
json_t *store_find_round(Store *store, int64_t suite, const char *game, int round, Error *error);

/* A run of the latest suite that has rounds yet to be paired, or 0. */
bool store_find_unpaired(Store *store, int64_t *run, Error *error);

/* A stored suite, whose entries have their runs only if it is a gate. NULL on failure, and so if a
 * run of a gate is damaged or deleted: a verdict needs every check. */
Suite *store_load_entries(Store *store, int64_t id, Error *error);

/* Gives a stored entry its run, until suite_close_entry. One that is damaged or deleted is left
 * without, and is to be skipped. Fails only if the database does. */
bool store_open_entry(Store *store, SuiteEntry *entry, Error *error);

/* Stores the suite's withdrawals, and ends the unfinished runs of those players. */
bool store_withdraw_entries(Store *store, Suite *suite, Error *error);

/* The command that made a suite, if it has files of its own to keep up: an array of its name and
 * its words. The first takes that over; the second gives an empty one for none, and NULL on
 * failure. */
bool store_set_command(Store *store, int64_t suite, json_t *command, Error *error);
json_t *store_find_command(Store *store, int64_t suite, Error *error);
