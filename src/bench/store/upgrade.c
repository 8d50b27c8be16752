#include "bench/store/upgrade.h"

#include "bench/store/books.h"
#include "bench/store/schema.h"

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

static bool gather_books(Store *store, Error *error) {
    RunIds runs = {0};
    bool ok = sql_run_ids(store, "SELECT id FROM runs", NULL, &runs, error);
    for (size_t i = 0; ok && i < runs.count; i++)
        ok = books_take_from_spec(store, runs.ids[i], error);
    free(runs.ids);
    return ok;
}

bool upgrade_database(Store *store, Error *error) {
    int64_t version = 0;
    if (!read_version(store, &version, error))
        return false;
    if (version > SCHEMA_VERSION)
        return FAIL_SYSTEM(error, "a newer arena has just changed the format of %s; upgrade arena",
                           store->path);
    return schema_complete(store, error) &&
           (version == SCHEMA_VERSION ||
            (sql_script(store, repairs, error) && gather_books(store, error)));
}

bool upgrade_merged_rows(Store *store, Store *source, Error *error) {
    int64_t version = 0;
    return read_version(source, &version, error) &&
           (version == SCHEMA_VERSION || sql_script(store, repairs, error));
}
