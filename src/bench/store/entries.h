/* A suite in the database, with only one of its runs in memory at a time. */
#pragma once

#include "bench/store/suites.h"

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

/* A stored suite, whose entries have their runs only if it is a gate. NULL on failure. */
Suite *store_load_entries(Store *store, int64_t id, Error *error);

/* Gives a stored entry its run, until suite_close_entry. One that is damaged or deleted is left
 * without, and is to be skipped. Fails only if the database does. */
bool store_open_entry(Store *store, SuiteEntry *entry, Error *error);

/* Stores the suite's withdrawals, and ends the unfinished runs of those players. */
bool store_withdraw_entries(Store *store, Suite *suite, Error *error);

/* An object with the id of the latest finished run of each pairing, or NULL on failure. */
json_t *store_find_latest_runs(Store *store, Error *error);

/* The id in that object for the entry's game and names, either way round; or 0. */
int64_t store_latest_run_of(const json_t *latest, const SuiteEntry *entry);

/* The command that made a suite, if it has files of its own to keep up: an array of its name and
 * its words. The first takes that over; the second gives NULL if there is none. */
bool store_set_command(Store *store, int64_t suite, json_t *command, Error *error);
json_t *store_find_command(Store *store, int64_t suite);
