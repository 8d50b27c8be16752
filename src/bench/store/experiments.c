#include "bench/store/experiments.h"

#include "bench/store/sql.h"
#include "engine/game/registry.h"

/* sql_query, with the columns that hold JSON parsed. */
static json_t *query(Store *store, const char *sql, json_t *values, Error *error) {
    static const char *const documents[] = {"parameters", "point"};
    json_t *rows = sql_query(store, sql, values, error);
    for (size_t i = 0; i < json_array_size(rows); i++)
        for (size_t column = 0; column < COUNT_OF(documents); column++) {
            const char *text = json_text_at(json_array_get(rows, i), documents[column]);
            json_t *parsed = text ? json_loads(text, 0, NULL) : NULL;
            if (text)
                json_put(json_array_get(rows, i), documents[column],
                         parsed ? parsed : json_array());
        }
    return rows;
}

/* The rows of `sql` for the filter and ?8, each with those of `points` for its id as `key`. */
static json_t *query_with_points(Store *store, const char *sql, const RunFilter *filter,
                                 json_t *eighth, const char *key, const char *points,
                                 Error *error) {
    json_t *values = sql_filter(filter);
    json_array_append_new(values, eighth);
    json_auto_t *rows = query(store, sql, values, error);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        json_t *found = query(store, points, json_pack("[O]", json_object_get(row, "id")), error);
        if (!found)
            return NULL;
        json_put(row, key, found);
    }
    return TAKE(rows);
}

/* ---- Benchmarks ---- */

const char benchmarks_schema[] =
    "CREATE TABLE benchmarks ("
    "  id INTEGER PRIMARY KEY, uuid TEXT NOT NULL UNIQUE, label TEXT, seed INTEGER NOT NULL,"
    "  compiler TEXT NOT NULL, build_flags TEXT," SQL_ORIGIN_COLUMNS ");"
    "CREATE TABLE benchmark_figures ("
    "  benchmark_id INTEGER NOT NULL REFERENCES benchmarks (id), game TEXT NOT NULL,"
    "  task TEXT NOT NULL, threads INTEGER NOT NULL, unit TEXT NOT NULL, rounds INTEGER NOT NULL,"
    "  per_second REAL NOT NULL, per_second_low REAL NOT NULL, per_second_high REAL NOT NULL,"
    "  PRIMARY KEY (benchmark_id, game, task, threads));"
    "CREATE TRIGGER benchmark_deleted AFTER DELETE ON benchmarks BEGIN"
    "  DELETE FROM benchmark_figures WHERE benchmark_id = old.id; END;"
    "CREATE VIEW benchmark_history AS"
    "  SELECT id AS benchmark, started_at, label, seed, git_commit, git_dirty, host, cpu,"
    "         compiler, build_flags, game, task, threads, unit, per_second, per_second_low,"
    "         per_second_high, 1e9 / per_second AS nanoseconds"
    "  FROM benchmarks JOIN benchmark_figures ON benchmark_id = id;";

bool store_save_benchmark(Store *store, json_t *benchmark, const json_t *figures, Error *error) {
    int64_t id = 0;
    bool ok = transaction_begin(store, error) &&
              transaction_insert(store, "benchmarks", json_incref(benchmark), &id, error);
    for (size_t i = 0; ok && i < json_array_size(figures); i++) {
        json_t *row = json_copy(json_array_get(figures, i));
        json_put(row, "benchmark_id", json_integer(id));
        ok = sql_insert(store, "benchmark_figures", row, error);
    }
    return transaction_end(store, ok, error);
}

json_t *store_load_benchmarks(Store *store, const RunFilter *filter, Error *error) {
    return sql_query(store,
                     "SELECT * FROM benchmark_history WHERE ?5 IS NULL AND" SQL_FILTER
                     " ORDER BY started_at, benchmark, game, task, threads",
                     sql_filter(filter), error);
}

/* ---- Trainings ---- */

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

bool store_begin_training(Store *store, const TrainingRow *row, int64_t *id, Error *error) {
    json_auto_t *values = json_pack("{so ss so}", "uuid", json_from_text(row->uuid), "status",
                                    "running", "weights", json_from_text(row->weights));
    if (row->label)
        json_put(values, "label", json_from_text(row->label));
    bool ok = transaction_begin(store, error) &&
              sql_integer(store, "SELECT id FROM trainings WHERE uuid = ?",
                          json_pack("[o]", json_from_text(row->uuid)), id, error);
    if (ok && *id) {
        ok = sql_update(store, "trainings", *id, TAKE(values), error) &&
             sql_run(store, "DELETE FROM training_points WHERE training_id = ? AND games > ?",
                     json_pack("[oo]", json_integer(*id), json_from_count(row->games)), error);
    } else if (ok) {
        const Origin origin = origin_current();
        origin_put(&origin, values);
        json_put(values, "seed", json_from_count(row->seed));
        json_put(values, "opponent", json_from_text(row->opponent));
        ok = transaction_insert(store, "trainings", TAKE(values), id, error);
    }
    return transaction_end(store, ok, error);
}

json_t *curve_point_json(const CurvePoint *point) {
    json_t *json =
        json_pack("{so so so}", "games", json_from_count(point->games), "seconds",
                  json_from_real(point->seconds), "exam_games", json_from_count(point->exam_games));
    estimate_put(json, "score", "score", point->score);
    estimate_put(json, "points_per_game", "points", point->points);
    json_put(json, "error", point->error > 0 ? json_from_real(point->error) : json_null());
    return json;
}

bool store_add_curve_point(Store *store, int64_t id, const CurvePoint *point, Error *error) {
    json_t *row = curve_point_json(point);
    json_put(row, "training_id", json_integer(id));
    return sql_insert(store, "training_points", row, error);
}

bool store_end_training(Store *store, int64_t id, const char *status, Error *error) {
    return sql_update(store, "trainings", id, json_pack("{ss}", "status", status), error);
}

/* The table has no column for the game, since only one game is trained. */
static const char *trained_game(void) {
    for (const Game *const *entry = game_registry; *entry; entry++)
        if (game_accessories(*entry)->trained)
            return (*entry)->name;
    return NULL;
}

json_t *store_load_trainings(Store *store, const RunFilter *filter, Error *error) {
    return query_with_points(store,
                             "SELECT *, ?8 AS game FROM trainings WHERE ?5 IS NULL AND" SQL_FILTER
                             "  AND id IN (SELECT training_id FROM training_points) ORDER BY id",
                             filter, json_from_text(trained_game()), "curve",
                             "SELECT * FROM training_points WHERE training_id = ? ORDER BY games",
                             error);
}

/* ---- Tunings ---- */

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
    return sql_insert(store, "tuning_points", row, error);
}

bool store_set_tuning(Store *store, int64_t id, const char *column, const char *text,
                      Error *error) {
    return sql_update(store, "tunings", id, json_pack("{so}", column, json_from_text(text)), error);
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
        error);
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
    return query_with_points(
        store,
        "SELECT * FROM tunings WHERE (?5 IS NULL OR player = ?5) AND" SQL_FILTER
        "  AND id IN (SELECT tuning_id FROM tuning_points) ORDER BY id DESC LIMIT ?8",
        filter, json_integer(most), "points",
        "SELECT * FROM (SELECT *, row_number() OVER (ORDER BY games DESC) - 1 AS age,"
        "    1 + count(*) OVER () / 300 AS stride FROM tuning_points WHERE tuning_id = ?)"
        "  WHERE age % stride = 0 ORDER BY games",
        error);
}
