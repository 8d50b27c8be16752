#include "bench/store/suites.h"

#include "bench/store/sql.h"

#include <inttypes.h>

const char suites_schema[] =
    "CREATE TABLE suites ("
    "  id INTEGER PRIMARY KEY, uuid TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, path "
    "TEXT," SQL_ORIGIN_COLUMNS ", command TEXT);"
    "CREATE TABLE suite_runs ("
    "  suite_id INTEGER REFERENCES suites, position INTEGER, name TEXT NOT NULL,"
    "  run_id INTEGER NOT NULL REFERENCES runs, label TEXT,"
    "  field INTEGER, round INTEGER, rounds_left INTEGER, field_seed INTEGER,"
    "  PRIMARY KEY (suite_id, position));"
    "CREATE TABLE withdrawals ("
    "  suite_id INTEGER REFERENCES suites, game TEXT, player TEXT, reason TEXT NOT NULL,"
    "  PRIMARY KEY (suite_id, game, player));"
    "CREATE INDEX suite_runs_by_run ON suite_runs (run_id);"
    "CREATE TRIGGER suite_deleted AFTER DELETE ON suites BEGIN"
    "  DELETE FROM suite_runs WHERE suite_id = old.id;"
    "  DELETE FROM withdrawals WHERE suite_id = old.id;"
    "  UPDATE runs SET suite_id = (SELECT min(suite_id) FROM suite_runs WHERE run_id = runs.id)"
    "    WHERE suite_id = old.id; END;"
    /* A gate keeps the place of a deleted check, lest the rest be taken for the whole. */
    "CREATE TRIGGER run_leaves_suites AFTER DELETE ON runs BEGIN"
    "  DELETE FROM suite_runs WHERE run_id = old.id"
    "    AND (SELECT kind FROM suites WHERE id = suite_id) IS NOT 'gate'; END;"
    "CREATE VIEW checks AS"
    "  SELECT suites.id AS gate, suites.started_at, suites.git_commit, name, run_id AS run, game,"
    "         a, b, coalesce(CASE WHEN speed_verdict = 'fail' OR (verdict = 'pass'"
    "           AND slowdown IS NOT NULL) THEN speed_verdict ELSE verdict END, status) AS verdict,"
    "         games, score, score_low, score_high"
    "  FROM suites JOIN suite_runs ON suite_runs.suite_id = suites.id JOIN runs ON runs.id = run_id"
    "  WHERE kind = 'gate';";

static bool load_checks(Store *store, Suite *gate, bool *whole, Error *error) {
    sqlite3_stmt *query = sql_prepare(
        store, "SELECT run_id, name FROM suite_runs WHERE suite_id = ? ORDER BY position",
        sql_id(gate->id), error);
    bool ok = true;
    while (sql_next(store, query, &ok, error)) {
        Run *run = NULL;
        ok = store_try_run(store, sqlite3_column_int64(query, 0), &run, error);
        *whole = *whole && run;
        if (run)
            suite_add(gate, sql_text(query, 1), run);
    }
    return ok;
}

/* Fails only if the database does. If that leaves `*loaded` NULL, `flaw` says why. */
static bool read_gate(Store *store, int64_t id, Suite **loaded, Error *flaw, Error *error) {
    json_t *rows = sql_query(store, "SELECT * FROM suites WHERE id = ?", sql_id(id), error);
    const json_t *row = json_array_get(rows, 0);
    Suite *gate = suite_new(SUITE_GATE, json_text_at(row, "path"));
    gate->id = id;
    json_fit_at(row, "uuid", gate->uuid, sizeof gate->uuid);
    gate->origin = origin_from_json(row);
    bool whole = row != NULL;
    const bool ok = rows && load_checks(store, gate, &whole, error);
    if (ok && !row)
        error_set(flaw, ERROR_SYSTEM, "suite %" PRId64 " is missing from %s", id, store->path);
    else if (ok && !whole)
        error_set(flaw, ERROR_SYSTEM,
                  "gate %" PRId64 " in %s has a damaged or deleted check, and so no verdict; "
                  "arena delete --suite %" PRId64 " removes it",
                  id, store->path, id);
    json_decref(rows);
    *loaded = ok && whole ? gate : NULL;
    if (!*loaded)
        suite_free(gate);
    return ok;
}

Suite *store_load_gate(Store *store, int64_t id, Error *error) {
    Suite *gate = NULL;
    read_gate(store, id, &gate, error, error);
    return gate;
}

bool store_try_gate(Store *store, int64_t id, Suite **gate, Error *error) {
    Error flaw = {ERROR_NONE, ""};
    const bool ok = read_gate(store, id, gate, &flaw, error);
    if (ok && !*gate)
        sql_warn(store, &flaw);
    return ok;
}

bool store_find_suite(Store *store, int64_t id, int64_t run, const char *label, int64_t *found,
                      Error *error) {
    return sql_integer(
        store,
        "SELECT id FROM (SELECT id, kind, NULL AS label FROM suites) WHERE kind = 'suite' AND ?1 "
        "IN (0, id)"
        "  AND (?2 = 0 OR id IN (SELECT suite_id FROM suite_runs WHERE run_id = ?2))"
        "  AND (?3 IS NULL OR id IN (SELECT suite_id FROM runs WHERE label = ?3)"
        "    OR id IN (SELECT suite_id FROM suite_runs WHERE label = ?3))"
        "  ORDER BY id DESC LIMIT 1",
        json_pack("[o o o]", json_integer(id), json_integer(run), json_from_text(label)), found,
        error);
}

bool store_find_gates(Store *store, RunIds *found, Error *error) {
    return sql_run_ids(store, "SELECT id FROM suites WHERE kind = 'gate' ORDER BY started_at, id",
                       NULL, found, error);
}

bool store_find_like_runs(Store *store, const Run *run, RunIds *found, Error *error) {
    return sql_run_ids(
        store,
        "SELECT id FROM runs WHERE status = 'done' AND conditions = ?5"
        "  AND ((a_fingerprint, b_fingerprint, a, b) = (?1, ?2, ?3, ?4)"
        "    OR (a_fingerprint, b_fingerprint, a, b) = (?2, ?1, ?4, ?3)) ORDER BY id DESC",
        json_pack(
            "[o o o o o]", json_from_hash(run->fingerprints[ROLE_A]),
            json_from_hash(run->fingerprints[ROLE_B]), json_from_text(run_player_name(run, ROLE_A)),
            json_from_text(run_player_name(run, ROLE_B)), json_from_hash(run_conditions(run))),
        found, error);
}

json_t *store_load_withdrawals(Store *store, Error *error) {
    return sql_query(store, "SELECT * FROM withdrawals ORDER BY rowid", NULL, error);
}
