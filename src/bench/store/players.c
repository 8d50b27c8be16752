#include "bench/store/players.h"

#include "bench/store/sql.h"

json_t *store_load_players(Store *store, Error *error) {
    json_t *rows =
        sql_query(store,
                  "SELECT name, game FROM (SELECT a AS name, game, 2 * id AS place FROM runs"
                  "                        UNION ALL SELECT b, game, 2 * id + 1 FROM runs)"
                  "  GROUP BY name, game ORDER BY min(place)",
                  NULL, error);
    json_t *players = rows ? json_object() : NULL;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const char *name = json_text_at(row, "name");
        if (!json_object_get(players, name))
            json_put(players, name, json_array());
        json_array_append(json_object_get(players, name), json_object_get(row, "game"));
    }
    json_decref(rows);
    return players;
}

json_t *store_load_withdrawals(Store *store, Error *error) {
    return sql_query(store, "SELECT * FROM withdrawals ORDER BY rowid", NULL, error);
}
