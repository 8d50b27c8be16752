#include "bench/store/rows.h"
#include "bench/store/sql.h"

/* Each is defined beside the code that reads and writes its tables. */
extern const char runs_schema[], suites_schema[], trainings_schema[], benchmarks_schema[],
    games_schema[], books_schema[], ids_schema[], tunings_schema[];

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

typedef bool ModelVisitor(Store *store, Store *model, sqlite3_stmt *row, Error *error);

/* The schema as it should be is built in memory, and `visit` is shown each row of a query of it. */
static bool ask_model(Store *store, const char *question, ModelVisitor *visit, Error *error) {
    static const char *const scripts[] = {runs_schema,       suites_schema,  trainings_schema,
                                          benchmarks_schema, games_schema,   books_schema,
                                          ids_schema,        tunings_schema, views};
    AUTO(Text) sql = {0};
    const ColumnTable *const tables[] = {&runs_table, &games_table, &forfeits_table, NULL};
    for (const ColumnTable *const *table = tables; *table; table++) {
        text_format(&sql, "CREATE TABLE %s", (*table)->start);
        for (const Column *at = (*table)->columns; at < (*table)->columns + (*table)->count; at++)
            if (at->type)
                text_format(&sql, ", %s %s", at->name, at->type);
        text_format(&sql, "%s;", (*table)->end);
    }
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        text_add(&sql, scripts[i]);
    Store model = {.path = store->path};
    bool ok = sqlite3_open(":memory:", &model.db) == SQLITE_OK
                  ? sql_script(&model, sql.bytes, error)
                  : sql_fail(&model, error);
    sqlite3_stmt *query = ok ? sql_prepare(&model, question, NULL, error) : NULL;
    while (sql_next(&model, query, &ok, error))
        ok = visit(store, &model, query, error);
    sqlite3_close(model.db);
    return ok;
}

static bool add_columns(Store *store, Store *model, const char *table, Error *error) {
    sqlite3_stmt *query = sql_prepare(
        model,
        "SELECT name, printf('ALTER TABLE \"%w\" ADD COLUMN \"%w\" %s%s%s', ?1, name, type,"
        "  CASE WHEN \"notnull\" THEN ' NOT NULL' END, ' DEFAULT ' || dflt_value)"
        "  FROM pragma_table_info(?1)",
        json_pack("[s]", table), error);
    bool ok = true;
    for (int64_t present = 0; sql_next(model, query, &ok, error);)
        ok = sql_integer(store, "SELECT count(*) FROM pragma_table_info(?, 'main') WHERE name = ?",
                         json_pack("[s s]", table, sql_text(query, 0)), &present, error) &&
             (present || sql_script(store, sql_text(query, 1), error));
    return ok;
}

/* All but a table can simply be made anew. */
static bool complete_object(Store *store, Store *model, sqlite3_stmt *row, Error *error) {
    const char *type = sql_text(row, 0);
    const char *name = sql_text(row, 1);
    const char *definition = sql_text(row, 2);
    json_auto_t *found =
        sql_query(store, "SELECT sql FROM sqlite_master WHERE type = ? AND name = ?",
                  json_pack("[s s]", type, name), error);
    if (!found)
        return false;
    if (str_equal(json_text_at(json_array_get(found, 0), "sql"), definition))
        return true;
    if (json_array_size(found) > 0 && str_equal(type, "table"))
        return add_columns(store, model, name, error);
    AUTO_FREE char *script = str_format("DROP %s IF EXISTS %s; %s", type, name, definition);
    return sql_script(store, script, error);
}

bool schema_complete(Store *store, Error *error) {
    const char *objects = "SELECT type, name, sql FROM sqlite_master WHERE sql IS NOT NULL"
                          "  ORDER BY type != 'table', rowid";
    const Phrase marks = phrase_format("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                       DATABASE_APPLICATION_ID, SCHEMA_VERSION);
    return ask_model(store, objects, complete_object, error) &&
           sql_script(store, marks.text, error);
}

/* ---- What an older arena wrote ---- */

/* In version 1 a DELETE took only the row itself, and the next row took its id. */
static const char repairs[] =
    /* Every id that anything still mentions is spent. */
    "REPLACE INTO last_ids SELECT name, coalesce(max(id), 0) FROM ("
    "  SELECT name, id FROM last_ids"
    "  UNION ALL SELECT 'runs', max(id) FROM runs"
    "  UNION ALL SELECT 'runs', max(run_id) FROM games"
    "  UNION ALL SELECT 'runs', max(run_id) FROM forfeits"
    "  UNION ALL SELECT 'runs', max(run_id) FROM checkpoints"
    "  UNION ALL SELECT 'runs', max(run_id) FROM suite_runs"
    "  UNION ALL SELECT 'suites', max(id) FROM suites"
    "  UNION ALL SELECT 'suites', max(suite_id) FROM runs"
    "  UNION ALL SELECT 'suites', max(suite_id) FROM suite_runs"
    "  UNION ALL SELECT 'suites', max(suite_id) FROM withdrawals"
    "  UNION ALL SELECT 'benchmarks', max(id) FROM benchmarks"
    "  UNION ALL SELECT 'benchmarks', max(benchmark_id) FROM benchmark_figures"
    "  UNION ALL SELECT 'trainings', max(id) FROM trainings"
    "  UNION ALL SELECT 'trainings', max(training_id) FROM training_points) GROUP BY name;"

    /* A run that took over an id cannot store its games while the earlier run's are there. */
    "DELETE FROM games WHERE (run_id, game_index) IN (SELECT run_id, game_index"
    "  FROM runs CROSS JOIN games ON run_id = id AND game_index >= runs.games);"
    "DELETE FROM forfeits WHERE game_index >= (SELECT games FROM runs WHERE id = run_id);"

    /* A suite lists its own runs, and may have reused some that were begun before it. */
    "UPDATE suite_runs SET run_id = 0 WHERE EXISTS (SELECT 1 FROM suites, runs"
    "  WHERE suites.id = suite_runs.suite_id AND runs.id = run_id"
    "    AND runs.suite_id IS NOT suites.id"
    "    AND (kind = 'gate' OR (runs.host = suites.host AND runs.started_at > suites.started_at)));"
    "DELETE FROM suite_runs WHERE suite_id NOT IN (SELECT id FROM suites);"
    "DELETE FROM withdrawals WHERE suite_id NOT IN (SELECT id FROM suites);"
    "UPDATE runs SET suite_id = NULL WHERE suite_id IS NOT NULL AND NOT EXISTS ("
    "  SELECT 1 FROM suite_runs WHERE suite_runs.suite_id = runs.suite_id AND run_id = runs.id);";

static bool read_version(Store *store, int64_t *version, Error *error) {
    return sql_integer(store, "PRAGMA user_version", NULL, version, error);
}

/* SQLite looks for a name among the temporary tables and views first. */
static bool stand_in_for(Store *store, Store *model, sqlite3_stmt *wanted, Error *error) {
    const char *table = sql_text(wanted, 0);
    json_auto_t *rows =
        sql_query(store,
                  "SELECT count(name) AS present, count(*) AS wanted,"
                  "  group_concat(iif(name IS NULL, 'NULL AS ', '') || value) AS list"
                  "  FROM json_each(?2) LEFT JOIN pragma_table_info(?1, 'main') ON name = value",
                  json_pack("[s s]", table, sql_text(wanted, 1)), error);
    const json_t *row = json_array_get(rows, 0);
    const uint64_t present = json_count_at(row, "present");
    if (present == json_count_at(row, "wanted"))
        return rows != NULL;
    AUTO_FREE char *view =
        str_format("CREATE TEMP VIEW %s AS SELECT %s %s%s", table, json_text_at(row, "list"),
                   present ? "FROM main." : "LIMIT 0", present ? table : "");
    return sql_script(store, view, error);
}

bool schema_stand_in(Store *store, Error *error) {
    const char *tables =
        "SELECT name, (SELECT json_group_array(name) FROM pragma_table_info(own.name))"
        "  FROM sqlite_master AS own WHERE type = 'table'";
    int64_t version = 0;
    return read_version(store, &version, error) &&
           (version == SCHEMA_VERSION || (sql_script(store, "PRAGMA temp_store = MEMORY", error) &&
                                          ask_model(store, tables, stand_in_for, error)));
}

bool schema_upgrade(Store *store, Error *error) {
    int64_t version = 0;
    if (!read_version(store, &version, error))
        return false;
    if (version > SCHEMA_VERSION)
        return FAIL_SYSTEM(error, "a newer arena has just changed the format of %s; upgrade arena",
                           store->path);
    json_auto_t *rows = sql_query(
        store,
        "SELECT group_concat('DROP VIEW temp.' || name, ';') AS script FROM sqlite_temp_master",
        NULL, error);
    const char *drop_stand_ins = json_text_at(json_array_get(rows, 0), "script");
    AUTO_VECTOR RunIds runs = {0}; /* that have their books in their specs */
    bool ok = rows && (!drop_stand_ins || sql_script(store, drop_stand_ins, error)) &&
              schema_complete(store, error) &&
              (version > 1 || (sql_script(store, repairs, error) &&
                               sql_run_ids(store, "SELECT id FROM runs", NULL, &runs, error)));
    for (size_t i = 0; ok && i < runs.count; i++)
        ok = books_take_from_spec(store, runs.items[i], error);
    return ok;
}

bool schema_mend_merged(Store *store, Store *source, Error *error) {
    int64_t version = 0;
    return read_version(source, &version, error) &&
           (version > 1 || sql_script(store, repairs, error));
}
