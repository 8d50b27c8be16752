/* Makes the disk fail under SQLite, at each point of a piece of work in turn. It needs scratch.h.
 */
#pragma once

#include "bench/store/store.h"

typedef struct {
    const char *start; /* the database to work on a copy of; NULL to begin with none */
    bool (*work)(Store *store, Error *error);

    /* NULL if the work is one transaction. Otherwise it must go on from wherever it stopped, and
     * this is the SQL for what must come out the same. */
    const char *outcome;

    /* Only one point in so many is tried, unless ARENA_EVERY_FAULT is set. */
    int stride;
} Scenario;

/* Opens the database and does the work, under two kinds of fault: a single call that fails, and a
 * disk that takes nothing more from some call on. After each it asserts that:
 *
 *   - a failure names the database and the cause;
 *   - the file is sound, and has all of a transaction or none, and all if the work succeeded;
 *   - doing the work again ends as if there had been no fault;
 *   - SQLite has no file left open.
 *
 * Returns the path of the database that the work gives, which the next call overwrites. */
const char *assert_survives_faults(const Scenario *scenario);

/* The rows that the statements give, a line each, with '|' between columns. */
void assert_rows(const char *database, const char *sql, const char *expected);

/* A copy, in the scratch folder, of a database that has no log beside it. */
const char *copy_database(const char *from, const char *name);
