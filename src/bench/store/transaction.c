#include "bench/store/transaction.h"

#include "base/str.h"
#include "bench/store/claims.h"
#include "bench/store/schema.h"

bool transaction_begin(Store *store, Error *error) {
    if (store->depth++ > 0)
        return true;
    const bool ok = claims_take_writing(store, error) && sql_begin(store, error) &&
                    (store->current || schema_upgrade(store, error));
    return ok || transaction_end(store, false, error);
}

bool transaction_end(Store *store, bool ok, Error *error) {
    if (--store->depth > 0)
        return ok;
    const bool committed = sql_end(store, ok, error);
    store->current = store->current || committed;
    claims_release_writing(store);
    return committed;
}

/* AUTOINCREMENT does the same, but cannot be added to a table that exists. */
const char ids_schema[] = "CREATE TABLE last_ids (name TEXT PRIMARY KEY, id INTEGER NOT NULL)"
                          "  WITHOUT ROWID;";

bool transaction_take_id(Store *store, const char *table, int64_t *id, Error *error) {
    char *sql = str_format("SELECT 1 + max(coalesce((SELECT max(id) FROM %s), 0),"
                           "  coalesce((SELECT id FROM last_ids WHERE name = ?), 0))",
                           table);
    const bool ok = sql_integer(store, sql, json_pack("[s]", table), id, error) &&
                    sql_run(store, "REPLACE INTO last_ids (name, id) VALUES (?, ?)",
                            json_pack("[s o]", table, json_integer(*id)), error);
    free(sql);
    return ok;
}

bool transaction_insert(Store *store, const char *table, json_t *row, int64_t *id, Error *error) {
    const bool begun = transaction_begin(store, error);
    bool ok = begun && (!id || transaction_take_id(store, table, id, error));
    if (ok && id)
        json_put(row, "id", json_integer(*id));
    ok = ok && sql_insert(store, table, json_incref(row), error);
    json_decref(row);
    return begun && transaction_end(store, ok, error);
}

bool transaction_update(Store *store, const char *table, int64_t id, json_t *row, Error *error) {
    if (transaction_begin(store, error))
        return transaction_end(store, sql_update(store, table, id, row, error), error);
    json_decref(row);
    return false;
}
