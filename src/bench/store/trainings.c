#include "bench/store/trainings.h"

#include "bench/store/transaction.h"
#include "engine/game/registry.h"

const char trainings_schema[] =
    "CREATE TABLE trainings ("
    "  id INTEGER PRIMARY KEY, uuid TEXT NOT NULL UNIQUE, label TEXT, status TEXT NOT NULL,"
    "  seed INTEGER NOT NULL, opponent TEXT NOT NULL, weights TEXT NOT NULL," SQL_ORIGIN_COLUMNS
    ");"
    "CREATE TABLE training_points ("
    "  training_id INTEGER NOT NULL REFERENCES trainings (id) ON DELETE CASCADE,"
    "  games INTEGER NOT NULL, seconds REAL NOT NULL, exam_games INTEGER NOT NULL,"
    "  score REAL NOT NULL, score_low REAL, score_high REAL,"
    "  points_per_game REAL NOT NULL, points_low REAL, points_high REAL, error REAL,"
    "  PRIMARY KEY (training_id, games) ON CONFLICT REPLACE) WITHOUT ROWID;"
    "CREATE TRIGGER training_deleted AFTER DELETE ON trainings BEGIN"
    "  DELETE FROM training_points WHERE training_id = old.id; END;";

static bool begin_training(Store *store, const TrainingRow *row, int64_t *id, Error *error) {
    if (!sql_integer(store, "SELECT id FROM trainings WHERE uuid = ?",
                     json_pack("[o]", json_from_text(row->uuid)), id, error))
        return false;
    json_t *values =
        json_pack("{ss so}", "status", "running", "weights", json_from_text(row->weights));
    if (row->label)
        json_put(values, "label", json_from_text(row->label));
    if (*id)
        return sql_update(store, "trainings", *id, values, error) &&
               sql_run(store, "DELETE FROM training_points WHERE training_id = ? AND games > ?",
                       json_pack("[oo]", json_integer(*id), json_from_count(row->games)), error);
    const Origin origin = origin_current();
    origin_put(&origin, values);
    json_put(values, "uuid", json_from_text(row->uuid));
    json_put(values, "seed", json_from_count(row->seed));
    json_put(values, "opponent", json_from_text(row->opponent));
    return transaction_insert(store, "trainings", values, id, error);
}

bool store_begin_training(Store *store, const TrainingRow *row, int64_t *id, Error *error) {
    return transaction_begin(store, error) &&
           transaction_end(store, begin_training(store, row, id, error), error);
}

json_t *curve_point_json(const CurvePoint *point) {
    return json_pack(
        "{so so so so so so so so so so}", "games", json_from_count(point->games), "seconds",
        json_from_real(point->seconds), "exam_games", json_from_count(point->exam_games), "score",
        json_from_real(point->score.value), "score_low", json_from_real(point->score.low),
        "score_high", json_from_real(point->score.high), "points_per_game",
        json_from_real(point->points.value), "points_low", json_from_real(point->points.low),
        "points_high", json_from_real(point->points.high), "error",
        point->error > 0 ? json_from_real(point->error) : json_null());
}

bool store_add_curve_point(Store *store, int64_t id, const CurvePoint *point, Error *error) {
    json_t *row = curve_point_json(point);
    json_put(row, "training_id", json_integer(id));
    return transaction_insert(store, "training_points", row, NULL, error);
}

bool store_end_training(Store *store, int64_t id, const char *status, Error *error) {
    return transaction_update(store, "trainings", id, json_pack("{ss}", "status", status), error);
}

/* The table has no column for the game, since only one game is trained. */
static const char *trained_game(void) {
    for (const Game *const *entry = game_registry; *entry; entry++)
        if (game_accessories(*entry)->trained)
            return (*entry)->name;
    return NULL;
}

json_t *store_load_trainings(Store *store, const RunFilter *filter, Error *error) {
    json_t *values = sql_filter(filter);
    json_array_append_new(values, json_from_text(trained_game()));
    json_t *trainings =
        sql_query(store,
                  "SELECT *, ?8 AS game FROM trainings WHERE ?5 IS NULL AND" SQL_FILTER
                  "  AND id IN (SELECT training_id FROM training_points) ORDER BY id",
                  values, error);
    for (size_t i = 0; i < json_array_size(trainings); i++) {
        json_t *training = json_array_get(trainings, i);
        json_t *curve =
            sql_query(store, "SELECT * FROM training_points WHERE training_id = ? ORDER BY games",
                      json_pack("[O]", json_object_get(training, "id")), error);
        if (!curve) {
            json_decref(trainings);
            return NULL;
        }
        json_put(training, "curve", curve);
    }
    return trainings;
}
