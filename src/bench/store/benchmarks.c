#include "bench/store/benchmarks.h"

#include "bench/store/transaction.h"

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

static bool insert_benchmark(Store *store, json_t *benchmark, Error *error) {
    json_t *row = json_copy(benchmark);
    json_object_del(row, "figures");
    int64_t id = 0;
    bool ok = transaction_insert(store, "benchmarks", row, &id, error);
    const json_t *figures = json_object_get(benchmark, "figures");
    for (size_t i = 0; ok && i < json_array_size(figures); i++) {
        row = json_copy(json_array_get(figures, i));
        json_put(row, "benchmark_id", json_integer(id));
        ok = sql_insert(store, "benchmark_figures", row, error);
    }
    json_put(benchmark, "id", json_integer(id));
    return ok;
}

bool store_save_benchmark(Store *store, json_t *benchmark, Error *error) {
    return transaction_begin(store, error) &&
           transaction_end(store, insert_benchmark(store, benchmark, error), error);
}

json_t *store_load_benchmarks(Store *store, const RunFilter *filter, Error *error) {
    return sql_query(store,
                     "SELECT * FROM benchmark_history WHERE ?5 IS NULL AND" SQL_FILTER
                     " ORDER BY started_at, benchmark, game, task, threads",
                     sql_filter(filter), error);
}
