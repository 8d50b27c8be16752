/* Saving, finding and loading runs. */
#include "bench/run/trust.h"
#include "bench/store/rows.h"
#include "bench/store/sql.h"

#include <inttypes.h>

static bool save_manifests(Store *store, const Run *run, Error *error) {
    for (Role role = ROLE_A; role <= ROLE_B; role++) {
        const char *text = run->manifests[role];
        if (text &&
            !sql_run(store, "INSERT OR IGNORE INTO manifests VALUES (?, ?)",
                     json_pack("[o o]", json_from_hash(hash_string(0, text)), json_from_text(text)),
                     error))
            return false;
    }
    return true;
}

bool store_save_run(Store *store, Run *run, Error *error) {
    const int64_t id = run->id;
    if (!id)
        trust_sign(run);
    bool ok = transaction_begin(store, error) &&
              (!run->plan.book || books_save(store, run->plan.book, error)) &&
              save_manifests(store, run, error) &&
              (id ? sql_update(store, "runs", id, run_row_write(run), error)
                  : transaction_insert(store, "runs", run_row_write(run), &run->id, error));
    ok = transaction_end(store, ok, error);
    run->id = ok ? run->id : id;
    return ok;
}

static bool count_game(void *distinct, const StoredGame *game, Error *error) {
    distinct_add(distinct, game->record.result.hash);
    return true;
}

/* A run that is done, and is being lengthened, has its rows instead. */
static bool load_checkpoint(Store *store, const Run *run, Distinct *distinct, Error *error) {
    sqlite3_stmt *query = sql_prepare(
        store, "SELECT distinct_hashes FROM checkpoints WHERE run_id = ?", sql_id(run->id), error);
    bool ok = true;
    bool found = false;
    while (sql_next(store, query, &ok, error)) {
        const void *bytes = sqlite3_column_blob(query, 0);
        found = bytes && distinct_load(distinct, bytes, (size_t)sqlite3_column_bytes(query, 0));
    }
    if (!ok || found)
        return ok;
    return run->plan.summary_only
               ? FAIL_INPUT(error, "run %" PRId64 " has no checkpoint to resume from", run->id)
               : store_each_game(store, &(GameFilter){.run = run->id}, count_game, distinct, error);
}

/* Another process may have played more of the run since it was loaded. */
static bool take_over(Store *store, const Run *run, Distinct *distinct, Error *error) {
    int64_t games = 0;
    if (!claims_take(store, run->id, error) ||
        !sql_integer(store, "SELECT games FROM runs WHERE id = ?", sql_id(run->id), &games, error))
        return false;
    if ((uint64_t)games != run->tally.games)
        return FAIL_INPUT(error, "run %" PRId64 " is being played by another process", run->id);
    return games == 0 || load_checkpoint(store, run, distinct, error);
}

bool store_begin_run(Store *store, Run *run, Distinct *distinct, Error *error) {
    const int64_t id = run->id;
    const bool ok = transaction_begin(store, error) &&
                    (!id || take_over(store, run, distinct, error)) &&
                    store_save_run(store, run, error) && (id || claims_take(store, run->id, error));
    if (transaction_end(store, ok, error))
        return true;
    store_release_run(store, run->id);
    run->id = id;
    return false;
}

static bool save_checkpoint(Store *store, const Run *run, const Distinct *distinct, Error *error) {
    json_t *id = sql_id(run->id);
    const bool may_lengthen = run->plan.summary_only && !run->plan.test.active;
    if ((run->status == RUN_DONE && !may_lengthen) || !distinct)
        return sql_run(store, "DELETE FROM checkpoints WHERE run_id = ?", id, error);
    AUTO(sqlite3_stmt) *insert =
        sql_prepare(store, "REPLACE INTO checkpoints VALUES (?, ?)", id, error);
    if (!insert)
        return false;
    Text bytes = {0};
    distinct_save(distinct, &bytes);
    sqlite3_bind_blob64(insert, 2, bytes.bytes, bytes.length, free);
    return sql_step(store, insert, error);
}

bool store_commit(Store *store, const Run *run, const Batch *batch, Error *error) {
    const bool ok = transaction_begin(store, error) && games_insert(store, run, batch, error) &&
                    save_manifests(store, run, error) &&
                    sql_update(store, "runs", run->id, run_row_write(run), error) &&
                    save_checkpoint(store, run, batch->distinct, error);
    return transaction_end(store, ok, error);
}

/* Fails only if the database does. If that leaves `*run` NULL, `flaw` says why. */
static bool read_run(Store *store, int64_t id, Run **run, Error *flaw, Error *error) {
    json_auto_t *rows = sql_query(
        store,
        "SELECT *, (SELECT text FROM manifests WHERE hash = a_manifest) AS a_files,"
        "  (SELECT text FROM manifests WHERE hash = b_manifest) AS b_files FROM runs WHERE id = ?",
        sql_id(id), error);
    const json_t *row = json_array_get(rows, 0);
    bool ok = rows != NULL;
    *run = row ? run_row_read(row) : NULL;
    if (*run && json_text_at(row, "book") && !(*run)->plan.book) {
        ok = books_load(store, json_hash_at(row, "book"), &(*run)->plan.book, error);
        if (!(*run)->plan.book)
            run_free(TAKE(*run));
    }
    if (*run)
        run_set_book(*run, (*run)->plan.book);
    if (ok && !row)
        error_set(flaw, ERROR_INPUT, "there is no run %" PRId64 " in %s; arena runs lists them", id,
                  store->path);
    else if (ok && !*run)
        error_set(flaw, ERROR_SYSTEM,
                  "run %" PRId64 " in %s is damaged; arena delete %" PRId64 " removes it", id,
                  store->path, id);
    return ok;
}

Run *store_load_run(Store *store, int64_t id, Error *error) {
    Run *run = NULL;
    read_run(store, id, &run, error, error);
    return run;
}

bool store_try_run(Store *store, int64_t id, Run **run, Error *error) {
    Error flaw = {ERROR_NONE, ""};
    const bool ok = read_run(store, id, run, &flaw, error);
    if (flaw.kind == ERROR_SYSTEM)
        sink_say(store->sink, EVENT_WARNING, "skipped: %s", flaw.message);
    return ok;
}

bool store_find_runs(Store *store, const RunFilter *filter, RunIds *found, Error *error) {
    RunFilter own = *filter;
    own.label = filter->with_reused ? NULL : filter->label;
    json_t *values = sql_filter(&own);
    json_array_append_new(values, json_from_text(filter->label));
    json_array_append_new(values, json_integer(filter->suite));
    return sql_run_ids(store,
                       "SELECT id FROM (SELECT id FROM runs WHERE" SQL_FILTER
                       "  AND (?5 IS NULL OR ?5 IN (a, b, a_spec, b_spec))"
                       "  AND (NOT ?6 OR status NOT IN ('done', 'withdrawn'))"
                       "  AND (?8 IS NULL OR label = ?8"
                       "    OR id IN (SELECT run_id FROM suite_runs WHERE label = ?8))"
                       "  AND (?9 = 0 OR id IN (SELECT run_id FROM suite_runs WHERE suite_id = ?9))"
                       "  ORDER BY id DESC LIMIT ?7) ORDER BY id",
                       values, found, error);
}

json_t *store_load_players(Store *store, Error *error) {
    json_auto_t *rows =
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
    return players;
}
