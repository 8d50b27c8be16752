#include "bench/store/schema.h"

#include "base/database_files.h"
#include "base/str.h"

/* Each is defined beside the code that reads and writes its tables. */
/* clang-format off */
#define EACH_PART(PART) \
    PART(runs) \
    PART(suites) \
    PART(trainings) \
    PART(benchmarks) \
    PART(games) \
    PART(books) \
    PART(ids)
/* clang-format on */

#define DECLARE(name) extern const char name##_schema[];
EACH_PART(DECLARE)

static const char views[] =
    "CREATE VIEW results AS"
    "  SELECT id AS run, started_at, label, game, a, b, status, games, wins, draws, losses, score,"
    "         score_low, score_high, elo, 1.0 * points / games AS points_per_game, verdict, seed"
    "  FROM runs;"
    "CREATE VIEW speeds AS"
    "  SELECT id AS run, started_at, git_commit, cpu, game, a, b, threads,"
    "         games / seconds AS games_per_second, move_ns_a, move_ns_b, generate_ns_mean,"
    "         generate_ns_median, generate_ns_p99, generate_moves"
    "  FROM runs WHERE games > 0;"
    "CREATE VIEW forfeit_causes AS"
    "  SELECT game, CASE role WHEN 'a' THEN a ELSE b END AS player, cause, count(*) AS forfeits"
    "  FROM forfeits JOIN runs ON runs.id = run_id GROUP BY 1, 2, 3;";

/* The schema as it should be is built in memory, and SQLite is asked what is in it. */
static bool build_model(Store *model, Error *error) {
#define LIST(name) name##_schema,
    static const char *const scripts[] = {EACH_PART(LIST) views};
    bool ok = sqlite3_open(":memory:", &model->db) == SQLITE_OK || sql_fail(model, error);
    for (size_t i = 0; ok && i < COUNT_OF(scripts); i++)
        ok = sql_script(model, scripts[i], error);
    return ok;
}

static bool add_columns(Store *store, Store *model, const char *table, Error *error) {
    json_t *columns = sql_query(
        model,
        "SELECT name, printf('ALTER TABLE \"%w\" ADD COLUMN \"%w\" %s%s%s', ?1, name, type,"
        "  CASE WHEN \"notnull\" THEN ' NOT NULL' END, ' DEFAULT ' || dflt_value) AS addition"
        "  FROM pragma_table_info(?1)",
        json_pack("[s]", table), error);
    bool ok = columns != NULL;
    for (size_t i = 0; ok && i < json_array_size(columns); i++) {
        const json_t *column = json_array_get(columns, i);
        int64_t present = 0;
        ok =
            sql_integer(store, "SELECT count(*) FROM pragma_table_info(?) WHERE name = ?",
                        json_pack("[s s]", table, json_text_at(column, "name")), &present, error) &&
            (present || sql_script(store, json_text_at(column, "addition"), error));
    }
    json_decref(columns);
    return ok;
}

/* `wanted` is a row of the model's sqlite_master. All but a table can simply be made anew. */
static bool complete_object(Store *store, Store *model, const json_t *wanted, Error *error) {
    const char *type = json_text_at(wanted, "type");
    const char *name = json_text_at(wanted, "name");
    const char *definition = json_text_at(wanted, "sql");
    json_t *found = sql_query(store, "SELECT sql FROM sqlite_master WHERE type = ? AND name = ?",
                              json_pack("[s s]", type, name), error);
    if (!found)
        return false;
    const bool present = json_array_size(found) > 0;
    const bool same = str_equal(json_text_at(json_array_get(found, 0), "sql"), definition);
    json_decref(found);
    if (same)
        return true;
    if (present && str_equal(type, "table"))
        return add_columns(store, model, name, error);
    char *script = str_format("DROP %s IF EXISTS %s; %s", type, name, definition);
    const bool ok = sql_script(store, script, error);
    free(script);
    return ok;
}

bool schema_complete(Store *store, Error *error) {
    Store model = {.path = store->path};
    json_t *objects = build_model(&model, error)
                          ? sql_query(&model,
                                      "SELECT type, name, sql FROM sqlite_master"
                                      "  WHERE sql IS NOT NULL ORDER BY type != 'table', rowid",
                                      NULL, error)
                          : NULL;
    bool ok = objects != NULL;
    for (size_t i = 0; ok && i < json_array_size(objects); i++)
        ok = complete_object(store, &model, json_array_get(objects, i), error);
    json_decref(objects);
    sqlite3_close(model.db);
    char *marks = str_format("PRAGMA application_id = %d; PRAGMA user_version = %d",
                             DATABASE_APPLICATION_ID, SCHEMA_VERSION);
    ok = ok && sql_script(store, marks, error);
    free(marks);
    return ok;
}
