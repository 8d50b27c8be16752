#include "bench/store/ids.h"

#include "base/str.h"

/* AUTOINCREMENT does the same, but cannot be added to a table that exists. */
const char ids_schema[] = "CREATE TABLE last_ids (name TEXT PRIMARY KEY, id INTEGER NOT NULL)"
                          "  WITHOUT ROWID;";

bool ids_take(Store *store, const char *table, int64_t *id, Error *error) {
    char *sql = str_format("SELECT 1 + max(coalesce((SELECT max(id) FROM %s), 0),"
                           "  coalesce((SELECT id FROM last_ids WHERE name = ?), 0))",
                           table);
    const bool ok = sql_integer(store, sql, json_pack("[s]", table), id, error) &&
                    sql_run(store, "REPLACE INTO last_ids (name, id) VALUES (?, ?)",
                            json_pack("[s o]", table, json_integer(*id)), error);
    free(sql);
    return ok;
}

bool ids_insert(Store *store, const char *table, json_t *row, int64_t *id, Error *error) {
    if (!ids_take(store, table, id, error)) {
        json_decref(row);
        return false;
    }
    json_put(row, "id", json_integer(*id));
    return sql_insert(store, table, row, error);
}
