#include "bench/store/tunings.h"

#include "bench/store/transaction.h"

const char tunings_schema[] =
    "CREATE TABLE tunings ("
    "  id INTEGER PRIMARY KEY, uuid TEXT NOT NULL UNIQUE, label TEXT, status TEXT NOT NULL,"
    "  game TEXT NOT NULL, player TEXT NOT NULL, seed INTEGER NOT NULL, n INTEGER NOT NULL,"
    "  parameters TEXT NOT NULL, plan TEXT NOT NULL, revision TEXT," SQL_ORIGIN_COLUMNS ");"
    "CREATE TABLE tuning_points ("
    "  tuning_id INTEGER NOT NULL REFERENCES tunings (id) ON DELETE CASCADE,"
    "  games INTEGER NOT NULL, forfeits INTEGER NOT NULL, seconds REAL NOT NULL,"
    "  point TEXT NOT NULL, PRIMARY KEY (tuning_id, games) ON CONFLICT REPLACE) WITHOUT ROWID;"
    "CREATE TRIGGER tuning_deleted AFTER DELETE ON tunings BEGIN"
    "  DELETE FROM tuning_points WHERE tuning_id = old.id; END;";

bool store_add_tuning(Store *store, json_t *row, int64_t *id, Error *error) {
    return transaction_insert(store, "tunings", row, id, error);
}

bool store_add_tuning_point(Store *store, json_t *row, Error *error) {
    return transaction_insert(store, "tuning_points", row, NULL, error);
}

bool store_set_tuning_status(Store *store, int64_t id, const char *status, Error *error) {
    return transaction_update(store, "tunings", id, json_pack("{ss}", "status", status), error);
}

/* sql_query, with the JSON text in `column` parsed. */
static json_t *query(Store *store, const char *sql, json_t *values, const char *column,
                     Error *error) {
    json_t *rows = sql_query_if_present(store, "tunings", sql, values, error);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        const char *text = json_text_at(row, column);
        json_t *parsed = text ? json_loads(text, 0, NULL) : json_null();
        json_put(row, column, parsed ? parsed : json_array());
    }
    return rows;
}

/* The hash of a plan of 2.0.0 cannot be worked out again, so its columns must do. */
json_t *store_find_tuning(Store *store, json_t *like, bool same_seed, Error *error) {
    json_auto_t *rows = query(
        store,
        "SELECT * FROM tunings LEFT JOIN tuning_points ON tuning_id = id WHERE status != 'done'"
        "  AND (plan = ?1 OR (arena_version, player, n, parameters) = ('2.0.0', ?2, ?3, ?4))"
        " AND (plan = ?1 OR game = ?7 OR game LIKE '%files=%')"
        "  AND (NOT ?5 OR seed = ?6) ORDER BY id DESC, games DESC LIMIT 1",
        json_pack("[O O O O b O O]", json_object_get(like, "plan"), json_object_get(like, "player"),
                  json_object_get(like, "n"), json_object_get(like, "parameters"), same_seed,
                  json_object_get(like, "seed"), json_object_get(like, "game")),
        "point", error);
    json_decref(like);
    return rows && !json_array_size(rows) ? json_null() : json_incref(json_array_get(rows, 0));
}

bool store_load_tuning_test(Store *store, const char *uuid, Run **test, Error *error) {
    int64_t id = 0;
    *test = NULL;
    return sql_integer(store, "SELECT id FROM runs WHERE uuid = ?",
                       json_pack("[o]", json_from_text(uuid)), &id, error) &&
           (id == 0 || store_try_run(store, id, test, error));
}

json_t *store_load_tunings(Store *store, const RunFilter *filter, int most, Error *error) {
    json_t *values = sql_filter(filter);
    json_array_append_new(values, json_integer(most));
    json_t *tunings = query(store,
                            "SELECT * FROM tunings WHERE (?5 IS NULL OR player = ?5) AND" SQL_FILTER
                            "  AND id IN (SELECT tuning_id FROM tuning_points)"
                            "  ORDER BY id DESC LIMIT ?8",
                            values, "parameters", error);
    for (size_t i = 0; i < json_array_size(tunings); i++) {
        json_t *tuning = json_array_get(tunings, i);
        json_t *points =
            query(store,
                  "SELECT * FROM (SELECT *, row_number() OVER (ORDER BY games DESC) - 1 AS age,"
                  "    1 + count(*) OVER () / 300 AS stride FROM tuning_points WHERE tuning_id = ?)"
                  "  WHERE age % stride = 0 ORDER BY games",
                  json_pack("[O]", json_object_get(tuning, "id")), "point", error);
        if (!points) {
            json_decref(tunings);
            return NULL;
        }
        json_put(tuning, "points", points);
    }
    return tunings;
}
