/* For the files of this folder: SQLite, with rows as JSON objects keyed by column name.
 * Users' text reaches SQL only as a bound value. Every json_t argument is taken over. */
#pragma once

#include "bench/store/store.h"

#include <sqlite3.h>

struct Store {
    sqlite3 *db;
    char *path;      /* as the user gave it */
    char *real_path; /* without links; the side files are beside this one */
    int claims;      /* the file of claims.c; -1 until needed */
    double busy_since;
    int depth;    /* of transaction_begin */
    bool current; /* the schema is known to be this version's */
    Map books;    /* some that were loaded lately, by hash */
    const Sink *sink;
};

/* A busy handler for the Store `context`: pauses, and returns whether to try again. */
int sql_wait(void *context, int attempts);

/* Sets `error` from the database's last failure. Returns false. */
bool sql_fail(const Store *store, Error *error);

/* Statements without values. */
bool sql_script(Store *store, const char *sql, Error *error);

/* `values` is an array for ?1, ?2, ..., or NULL. Objects and arrays are bound as JSON text.
 * Returns NULL on failure. */
sqlite3_stmt *sql_prepare(Store *store, const char *sql, json_t *values, Error *error);

/* The `values` of a statement that takes one id. */
static inline json_t *sql_id(int64_t id) {
    return json_pack("[o]", json_integer(id));
}

CLEANUP_POINTER(sqlite3_stmt, sqlite3_finalize);

/* Runs a bound statement to its end, and readies it for new values. */
bool sql_step(Store *store, sqlite3_stmt *statement, Error *error);

/* Steps `query`, which may be NULL, to its next row. When there is none, or `*ok` is false, it
 * finalizes the query and returns false. A failure clears `*ok`. */
bool sql_next(Store *store, sqlite3_stmt *query, bool *ok, Error *error);

/* Of the row that a query is at. A blob, or a column that it lacks, is null. */
json_t *sql_value(sqlite3_stmt *statement, int column);
json_t *sql_row(sqlite3_stmt *query);
const char *sql_text(sqlite3_stmt *query, int column); /* "" for NULL */

/* One statement, whose rows are not wanted. */
bool sql_run(Store *store, const char *sql, json_t *values, Error *error);

/* An array with an object for each row, or NULL on failure. */
json_t *sql_query(Store *store, const char *sql, json_t *values, Error *error);

/* The first column of the first row, or 0 if there is none. */
bool sql_integer(Store *store, const char *sql, json_t *values, int64_t *result, Error *error);

/* The first column of every row. */
bool sql_run_ids(Store *store, const char *sql, json_t *values, RunIds *found, Error *error);

/* Each is a transaction, or a part of one. The second fails if there is no such row. */
bool sql_insert(Store *store, const char *table, json_t *row, Error *error);
bool sql_update(Store *store, const char *table, int64_t id, json_t *row, Error *error);

/* After a BEGIN: commits if `ok`, and otherwise rolls back. Returns whether it committed. */
bool sql_end(Store *store, bool ok, Error *error);

/* The `values` for SQL_FILTER, which is the part of a filter that any result can meet. The player,
 * `unfinished` and the limit follow as ?5, ?6 and ?7. */
json_t *sql_filter(const RunFilter *filter);
#define SQL_FILTER                                                                                 \
    " (?1 IS NULL OR game = ?1 OR (NOT ?2 AND instr(game, ?1 || ':') = 1))"                        \
    " AND (?3 IS NULL OR label = ?3) AND (?4 IS NULL OR started_at >= ?4) "

/* The columns that origin_put fills, for a CREATE TABLE. */
#define SQL_ORIGIN_COLUMNS                                                                         \
    "  started_at TEXT NOT NULL, arena_version TEXT NOT NULL, git_commit TEXT, git_dirty INTEGER," \
    "  host TEXT NOT NULL, cpu TEXT NOT NULL"

/* ---- Transactions ----
 * Every write is made as `transaction_end(store, transaction_begin(...) && the work, error)`.
 * Transactions nest, and the outermost commits or rolls back. */

/* The first also brings an older file up to date, so that happens only along with a write. */
bool transaction_begin(Store *store, Error *error);

/* Returns whether all is well: `ok` and, in the outermost, the commit. It may follow a failed
 * begin. */
bool transaction_end(Store *store, bool ok, Error *error);

/* A new id for a run, a suite or their like. None is given twice, even after a DELETE, so a number
 * in an old log or in another table never comes to mean something else. Within a transaction. */
bool transaction_take_id(Store *store, const char *table, int64_t *id, Error *error);

/* sql_insert, with such an id. */
bool transaction_insert(Store *store, const char *table, json_t *row, int64_t *id, Error *error);

/* ---- Claims ----
 * What processes that share a database tell each other. Each claim is a lock on one byte of an
 * empty file beside it, so the kernel ends the claim however the process ends. */

/* That this process is playing the run. */
bool claims_take(Store *store, int64_t id, Error *error);

/* Whether some other process is playing the suite. */
bool claims_suite_is_live(Store *store, int64_t id);

/* That it reads the file without SQLite's locks, so that nothing may be moved there from the log
 * until it has closed. */
void claims_freeze(Store *store);
bool claims_is_frozen(Store *store);

/* ---- The schema: tables and views, and the marks that make a file an arena database ---- */

enum { SCHEMA_VERSION = 3 };

/* Within a transaction, gives the database every table, column, index, view and trigger that it
 * lacks, and the marks. Nothing is taken away. So a new column needs only its declaration, which
 * must allow NULL or give a default. */
bool schema_complete(Store *store, Error *error);

/* Lets a file of an older version be read as one of this version, without writing to it: until the
 * first write, each table that it lacks is an empty one, and each column that it lacks is NULL. */
bool schema_stand_in(Store *store, Error *error);

/* These two also work within a transaction. The first completes the schema, and mends the rows if
 * the file's version is older. */
bool schema_upgrade(Store *store, Error *error);

/* Mends the rows that came to `store` from `source`, if that is of an older version. */
bool schema_mend_merged(Store *store, Store *source, Error *error);

/* ---- Opening books ----
 * Each is stored once, by its hash, for as long as any run has it. Of one that
 * is left in its file, only the path and the number of lines are. */

/* Within a transaction. */
bool books_save(Store *store, const Book *book, Error *error);

/* `*book` is a share to be released, or NULL if the book is missing or has been altered. Runs that
 * are loaded one after another share one copy. */
bool books_load(Store *store, uint64_t hash, Book **book, Error *error);
void books_forget(Store *store);

/* Within a transaction. If the run has its book's text in its spec, as in version 1, moves it. */
bool books_take_from_spec(Store *store, int64_t run, Error *error);
