#include "bench/store/sql.h"

#include "base/clock.h"

#include <errno.h>
#include <inttypes.h>

/* SQLite's own handler backs off to a tenth of a second, which is longer than most batches. */
int sql_wait(void *context, int attempts) {
    Store *store = context;
    double patience = 20;
    if (getenv("ARENA_LOCK_WAIT"))
        number_parse_seconds(getenv("ARENA_LOCK_WAIT"), 0, 86400, &patience, &(Error){0});
    if (attempts == 0)
        store->busy_since = clock_seconds();
    clock_sleep(0.0005);
    return clock_seconds() - store->busy_since < patience;
}

static const char *advice_for(int code, int cause) {
    if (code == SQLITE_IOERR_READ || code == SQLITE_IOERR_SHORT_READ || cause == EIO)
        return "check the disk that it is on";
    switch (code & 0xFF) {
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
        return "another program keeps it locked; end that one's transaction, or use another --db";
    case SQLITE_FULL:
    case SQLITE_IOERR:
        return "what was stored is safe; free some disk space";
    case SQLITE_READONLY:
    case SQLITE_CANTOPEN:
    case SQLITE_PERM:
        return "check that you may write to the file and its folder, or use another --db";
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
        return "it is damaged; sqlite3's .recover command can save what is left";
    default:
        return "use another --db";
    }
}

bool sql_fail(const Store *store, Error *error) {
    const int code = sqlite3_extended_errcode(store->db);
    const int cause = (code & 0xFF) == SQLITE_IOERR ? sqlite3_system_errno(store->db) : 0;
    return FAIL_SYSTEM(error, "database %s: %s%s; %s", store->path, sqlite3_errmsg(store->db),
                       cause ? phrase_format(" (%s)", strerror(cause)).text : "",
                       advice_for(code, cause));
}

bool sql_script(Store *store, const char *sql, Error *error) {
    return sqlite3_exec(store->db, sql, NULL, NULL, NULL) == SQLITE_OK || sql_fail(store, error);
}

static void bind_value(sqlite3_stmt *statement, int at, json_t *value) {
    if (json_is_integer(value) || json_is_boolean(value))
        sqlite3_bind_int64(statement, at, json_integer_value(value) + json_is_true(value));
    else if (json_is_real(value))
        sqlite3_bind_double(statement, at, json_real_value(value));
    else if (json_is_string(value))
        sqlite3_bind_text(statement, at, strdup(json_string_value(value)), -1, free);
    else if (!json_is_null(value))
        sqlite3_bind_text(statement, at, json_to_line(json_incref(value)), -1, free);
}

sqlite3_stmt *sql_prepare(Store *store, const char *sql, json_t *values, Error *error) {
    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL) != SQLITE_OK)
        sql_fail(store, error);
    for (size_t i = 0; statement && i < json_array_size(values); i++)
        bind_value(statement, (int)i + 1, json_array_get(values, i));
    json_decref(values);
    return statement;
}

bool sql_step(Store *store, sqlite3_stmt *statement, Error *error) {
    int code = SQLITE_ROW;
    while (code == SQLITE_ROW)
        code = sqlite3_step(statement);
    const bool ok = code == SQLITE_DONE || sql_fail(store, error);
    sqlite3_reset(statement);
    return ok;
}

bool sql_next(Store *store, sqlite3_stmt *query, bool *ok, Error *error) {
    const int code = query && *ok ? sqlite3_step(query) : SQLITE_DONE;
    if (code == SQLITE_ROW)
        return true;
    *ok = query && *ok && (code == SQLITE_DONE || sql_fail(store, error));
    sqlite3_finalize(query);
    return false;
}

bool sql_run(Store *store, const char *sql, json_t *values, Error *error) {
    AUTO(sqlite3_stmt) *statement = sql_prepare(store, sql, values, error);
    return statement && sql_step(store, statement, error);
}

json_t *sql_value(sqlite3_stmt *statement, int column) {
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_INTEGER:
        return json_integer(sqlite3_column_int64(statement, column));
    case SQLITE_FLOAT:
        return json_from_real(sqlite3_column_double(statement, column));
    case SQLITE_TEXT:
        return json_from_text((const char *)sqlite3_column_text(statement, column));
    default:
        return json_null();
    }
}

const char *sql_text(sqlite3_stmt *query, int column) {
    const char *text = (const char *)sqlite3_column_text(query, column);
    return text ? text : "";
}

json_t *sql_row(sqlite3_stmt *query) {
    json_t *row = json_object();
    for (int column = 0; column < sqlite3_column_count(query); column++)
        json_put(row, sqlite3_column_name(query, column), sql_value(query, column));
    return row;
}

json_t *sql_query(Store *store, const char *sql, json_t *values, Error *error) {
    sqlite3_stmt *query = sql_prepare(store, sql, values, error);
    json_auto_t *rows = json_array();
    bool ok = true;
    while (sql_next(store, query, &ok, error))
        json_array_append_new(rows, sql_row(query));
    return ok ? TAKE(rows) : NULL;
}

bool sql_integer(Store *store, const char *sql, json_t *values, int64_t *result, Error *error) {
    json_auto_t *rows = sql_query(store, sql, values, error);
    *result = json_integer_value(json_object_iter_value(json_object_iter(json_array_get(rows, 0))));
    return rows != NULL;
}

/* It inserts if `id` is 0. */
bool sql_update(Store *store, const char *table, int64_t id, json_t *row, Error *error) {
    json_auto_t *values = json_array();
    AUTO(Text) sql = {0};
    text_format(&sql, id ? "UPDATE %s SET (" : "INSERT INTO %s (", table);
    for (void *at = json_object_iter(row); at; at = json_object_iter_next(row, at)) {
        text_format(&sql, "%s\"%s\"", json_array_size(values) ? ", " : "",
                    json_object_iter_key(at));
        json_array_append(values, json_object_iter_value(at));
    }
    text_add(&sql, id ? ") = (?" : ") VALUES (?");
    text_repeat(&sql, ", ?", json_array_size(values) - 1);
    text_format(&sql, id ? ") WHERE id = %" PRId64 : ")", id);
    json_decref(row);
    const bool ok =
        transaction_begin(store, error) && sql_run(store, sql.bytes, json_incref(values), error) &&
        (sqlite3_changes(store->db) > 0 ||
         FAIL_SYSTEM(error, "database %s: another program has deleted number %" PRId64 " of %s",
                     store->path, id, table));
    return transaction_end(store, ok, error);
}

bool sql_insert(Store *store, const char *table, json_t *row, Error *error) {
    return sql_update(store, table, 0, row, error);
}

bool sql_end(Store *store, bool ok, Error *error) {
    if (ok && sql_script(store, "COMMIT", error))
        return true;
    sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    return false;
}

bool sql_run_ids(Store *store, const char *sql, json_t *values, RunIds *found, Error *error) {
    *found = (RunIds){0};
    sqlite3_stmt *query = sql_prepare(store, sql, values, error);
    bool ok = true;
    while (sql_next(store, query, &ok, error))
        vector_add(found, sqlite3_column_int64(query, 0));
    if (!ok)
        vector_free(found);
    return ok;
}

json_t *sql_filter(const RunFilter *filter) {
    return json_pack("[o b o o o b o]", json_from_text(filter->game), filter->exact_game,
                     json_from_text(filter->label), json_from_text(filter->since),
                     json_from_text(filter->player), filter->unfinished,
                     json_integer(filter->latest ? filter->latest : -1));
}

/* ---- New ids ---- */

/* AUTOINCREMENT does the same, but cannot be added to a table that exists. */
const char ids_schema[] = "CREATE TABLE last_ids (name TEXT PRIMARY KEY, id INTEGER NOT NULL)"
                          "  WITHOUT ROWID;";

bool transaction_take_id(Store *store, const char *table, int64_t *id, Error *error) {
    AUTO_FREE char *sql = str_format("SELECT 1 + max(coalesce((SELECT max(id) FROM %s), 0),"
                                     "  coalesce((SELECT id FROM last_ids WHERE name = ?), 0))",
                                     table);
    return sql_integer(store, sql, json_pack("[s]", table), id, error) &&
           sql_run(store, "REPLACE INTO last_ids (name, id) VALUES (?, ?)",
                   json_pack("[s o]", table, json_integer(*id)), error);
}

bool transaction_insert(Store *store, const char *table, json_t *row, int64_t *id, Error *error) {
    json_auto_t *owned = row;
    const bool ok = transaction_begin(store, error) && transaction_take_id(store, table, id, error);
    json_put(row, "id", json_integer(*id));
    return transaction_end(store, ok && sql_insert(store, table, TAKE(owned), error), error);
}
