#include "bench/store/players.h"

#include "bench/store/sql.h"

json_t *store_number_players(Store *store, Error *error) {
    json_t *rows = sql_query(store,
                             "SELECT name FROM (SELECT a AS name, 2 * id AS place FROM runs"
                             "                  UNION ALL SELECT b, 2 * id + 1 FROM runs)"
                             "  GROUP BY name ORDER BY min(place)",
                             NULL, error);
    json_t *numbers = rows ? json_object() : NULL;
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_put(numbers, json_text_at(json_array_get(rows, i), "name"), json_from_count(i));
    json_decref(rows);
    return numbers;
}

json_t *store_load_withdrawals(Store *store, Error *error) {
    return sql_query(store, "SELECT * FROM withdrawals ORDER BY rowid", NULL, error);
}
