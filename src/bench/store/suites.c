#include "bench/store/suites.h"

#include "bench/store/sql.h"

#include <inttypes.h>

const char suites_schema[] =
    "CREATE TABLE suites ("
    "  id INTEGER PRIMARY KEY, uuid TEXT NOT NULL UNIQUE, kind TEXT NOT NULL,"
    " path TEXT," SQL_ORIGIN_COLUMNS ", command TEXT);"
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

bool store_find_suite(Store *store, int64_t id, int64_t run, const char *label, int64_t *found,
                      Error *error) {
    return sql_integer(
        store,
        "SELECT id FROM suites WHERE kind = 'suite' AND ?1 IN (0, id)"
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

bool store_find_like_runs(Store *store, const Plan *plan, bool any_conditions, RunIds *found,
                          Error *error) {
    return sql_run_ids(
        store,
        "SELECT id FROM runs WHERE status = 'done' AND (conditions = ?3 OR game = ?4)"
        "  AND ((a, b) = (?1, ?2) OR (a, b) = (?2, ?1)) ORDER BY id DESC",
        json_pack("[o o o o]", json_from_text(player_plan_name(&plan->players[ROLE_A])),
                  json_from_text(player_plan_name(&plan->players[ROLE_B])),
                  json_from_hash(plan_conditions(plan)),
                  json_from_text(any_conditions ? plan->game : NULL)),
        found, error);
}

json_t *store_load_withdrawals(Store *store, Error *error) {
    return sql_query(store, "SELECT * FROM withdrawals ORDER BY rowid", NULL, error);
}

/* ---- Entries ---- */

static bool insert_withdrawals(Store *store, const Suite *suite, Error *error) {
    vector_for (each, &suite->withdrawals)
        if (!sql_run(store, "INSERT OR IGNORE INTO withdrawals VALUES (?, ?, ?, ?)",
                     json_pack("[o o o o]", json_integer(suite->id), json_from_text(each->game),
                               json_from_text(each->player), json_from_text(each->reason)),
                     error))
            return false;
    return true;
}

static bool insert_entry(Store *store, const Suite *suite, size_t position, Error *error) {
    SuiteEntry *entry = &suite->entries.items[position];
    bool ok = true;
    if (!entry->reused) {
        entry->run = entry->run ? entry->run : run_new(&entry->plan);
        entry->run->suite_id = suite->id;
        entry->run->origin = suite->origin;
        ok = store_save_run(store, entry->run, error);
        suite_close_entry(suite, entry);
    }
    /* A run that was deleted has left a gap among the positions. */
    return ok &&
           sql_run(store,
                   "INSERT INTO suite_runs (suite_id, position, name, run_id, label, field, round)"
                   "  SELECT ?1, coalesce((SELECT max(position) + 1 FROM suite_runs"
                   "    WHERE suite_id = ?1), 0), ?2, ?3, ?4, nullif(?5, 0), nullif(?6, 0)",
                   json_pack("[o o o o o i]", json_integer(suite->id), json_from_text(entry->name),
                             json_integer(entry->run_id), json_from_text(entry->plan.label),
                             json_from_count(entry->swiss), entry->round),
                   error);
}

bool store_add_round(Store *store, Suite *suite, size_t first, Error *error) {
    bool ok = transaction_begin(store, error);
    for (size_t i = first; ok && i < suite->entries.count; i++)
        ok = insert_entry(store, suite, i, error);
    for (size_t i = 0; ok && i < suite->swisses.count; i++)
        ok = sql_run(store,
                     "UPDATE suite_runs SET rounds_left = ?, field_seed = ?"
                     "  WHERE suite_id = ? AND field = ?",
                     json_pack("[i o o o]", suite->swisses.items[i].rounds_left,
                               json_from_count(suite->swisses.items[i].seed),
                               json_integer(suite->id), json_from_count(i + 1)),
                     error);
    return transaction_end(store, ok, error);
}

json_t *store_find_round(Store *store, int64_t suite, const char *game, int round, Error *error) {
    return sql_query(
        store,
        "SELECT a, b FROM runs WHERE game = ?2 AND id IN ("
        "  SELECT run_id FROM suite_runs WHERE round = ?3 AND suite_id = ("
        "    SELECT max(member.suite_id) FROM suite_runs AS member JOIN runs ON runs.id = run_id"
        "    WHERE round = ?3 AND game = ?2 AND member.suite_id != ?1)) ORDER BY id",
        json_pack("[o o i]", json_integer(suite), json_from_text(game), round), error);
}

bool store_find_unpaired(Store *store, int64_t *run, Error *error) {
    return sql_integer(store,
                       "SELECT run_id FROM suite_runs AS member JOIN runs ON runs.id = run_id"
                       "  WHERE rounds_left > 0 AND runs.suite_id = member.suite_id"
                       "  ORDER BY member.suite_id DESC LIMIT 1",
                       NULL, run, error);
}

bool store_add_entries(Store *store, Suite *suite, Error *error) {
    json_auto_t *row =
        json_pack("{ss ss so}", "uuid", suite->uuid, "kind", suite_kind_names[suite->kind], "path",
                  json_from_text(suite->path));
    origin_put(&suite->origin, row);
    const bool ok = transaction_begin(store, error) &&
                    transaction_insert(store, "suites", TAKE(row), &suite->id, error) &&
                    store_claim_suite(store, suite->id, error) &&
                    store_add_round(store, suite, 0, error);
    return transaction_end(store, ok && insert_withdrawals(store, suite, error), error);
}

bool store_open_entry(Store *store, SuiteEntry *entry, Error *error) {
    if (entry->run)
        return true;
    const bool ok = store_try_run(store, entry->run_id, &entry->run, error);
    if (entry->run && entry->plan.book) /* that copy has been parsed */
        run_set_book(entry->run, entry->plan.book);
    return ok;
}

static bool withdraw_entry(Store *store, const Suite *suite, SuiteEntry *entry, Error *error) {
    const Withdrawal *withdrawal = suite_withdrawal_of(suite, entry);
    if (!withdrawal || suite_entry_is_over(entry))
        return true;
    const bool was_open = entry->run != NULL;
    bool ok = store_open_entry(store, entry, error);
    Run *run = entry->run;
    if (run) {
        run->status = RUN_WITHDRAWN;
        run->culprit =
            str_equal(withdrawal->player, suite_entry_player(entry, ROLE_A)) ? ROLE_A : ROLE_B;
        str_replace(&run->failure, withdrawal->reason);
        ok = store_save_run(store, run, error);
    }
    if (!was_open)
        suite_close_entry(suite, entry);
    return ok;
}

bool store_withdraw_entries(Store *store, Suite *suite, Error *error) {
    bool ok = transaction_begin(store, error) && insert_withdrawals(store, suite, error);
    vector_for (entry, &suite->entries)
        ok = ok && withdraw_entry(store, suite, entry, error);
    return transaction_end(store, ok, error);
}

/* A plan with only the game, and the name of A. `known` has those that the suite keeps already. */
static const Plan *outline_of(Suite *suite, Map *known, const char *game, const char *name) {
    AUTO_FREE char *key = str_format("%s\n%s", game, name);
    Plan *kept = map_at(known, key, Plan);
    if (!kept->game) {
        AUTO(Plan) outline = {.game = str_copy(game), .players[ROLE_A].name = str_copy(name)};
        *kept = suite_keep(suite, &outline);
    }
    return kept;
}

static void add_to_swiss(Suite *suite, SuiteEntry *entry, const json_t *row) {
    const uint64_t number = json_count_at(row, "field");
    if (number == 0 || number > SUITE_RUNS_MAX)
        return;
    while (suite->swisses.count < number)
        vector_add(&suite->swisses, (Swiss){0});
    Swiss *swiss = &suite->swisses.items[number - 1];
    entry->swiss = number;
    entry->round = swiss->round = (int)json_count_at(row, "round");
    swiss->seed = json_count_at(row, "field_seed");
    swiss->rounds_left = (int)json_count_at(row, "rounds_left");
    suite_join_swiss(swiss, &entry->plan.players[ROLE_A]);
    suite_join_swiss(swiss, &entry->plan.players[ROLE_B]);
}

static void add_entry(Suite *suite, Map *known, const json_t *row) {
    const char *game = json_text_at(row, "game");
    SuiteEntry entry = {
        .plan = *outline_of(suite, known, game, json_text_at(row, "a")),
        .run_id = (int64_t)json_count_at(row, "run_id"),
        .reused = json_flag_at(row, "reused"),
        .status =
            (RunStatus)json_choice_at(row, "status", run_status_names, COUNT_OF(run_status_names)),
    };
    entry.plan.players[ROLE_B] =
        outline_of(suite, known, game, json_text_at(row, "b"))->players[ROLE_A];
    add_to_swiss(suite, &entry, row);
    suite_add(suite, json_text_at(row, "name"), entry);
}

static bool load_matches(Store *store, Suite *suite, Error *error) {
    AUTO(Map) known = {0};
    sqlite3_stmt *query =
        sql_prepare(store,
                    "SELECT runs.suite_id IS NOT ?1 AS reused, status, game, a, b, suite_runs.*"
                    "  FROM suite_runs JOIN runs ON runs.id = run_id"
                    "  WHERE suite_runs.suite_id = ?1 ORDER BY position",
                    sql_id(suite->id), error);
    bool ok = true;
    while (sql_next(store, query, &ok, error)) {
        json_auto_t *row = sql_row(query);
        add_entry(suite, &known, row);
    }
    const char *sql =
        "SELECT game, player, reason FROM withdrawals WHERE suite_id = ? ORDER BY rowid";
    query = ok ? sql_prepare(store, sql, sql_id(suite->id), error) : NULL;
    while (sql_next(store, query, &ok, error))
        suite_withdraw(suite, sql_text(query, 0), sql_text(query, 1), sql_text(query, 2));
    return ok;
}

static bool load_checks(Store *store, Suite *gate, Error *flaw, Error *error) {
    sqlite3_stmt *query = sql_prepare(
        store, "SELECT run_id, name FROM suite_runs WHERE suite_id = ? ORDER BY position",
        sql_id(gate->id), error);
    bool ok = true;
    while (sql_next(store, query, &ok, error)) {
        Run *run = NULL;
        ok = store_try_run(store, sqlite3_column_int64(query, 0), &run, error);
        if (run)
            suite_add(gate, sql_text(query, 1),
                      (SuiteEntry){.plan = suite_keep(gate, &run->plan),
                                   .run = run,
                                   .run_id = run->id,
                                   .status = run->status});
        else
            error_set(flaw, ERROR_SYSTEM,
                      "gate %" PRId64 " in %s has a damaged or deleted check, and so no verdict; "
                      "arena delete --suite %" PRId64 " removes it",
                      gate->id, store->path, gate->id);
    }
    return ok;
}

/* Fails only if the database does. If that leaves `*loaded` NULL, `flaw` says why. */
static bool read_suite(Store *store, int64_t id, Suite **loaded, Error *flaw, Error *error) {
    json_auto_t *rows = sql_query(store, "SELECT * FROM suites WHERE id = ?", sql_id(id), error);
    const json_t *row = json_array_get(rows, 0);
    const bool is_gate = !str_equal(json_text_at(row, "kind"), "suite");
    AUTO(Suite) *suite =
        is_gate ? suite_new(SUITE_GATE, json_text_at(row, "path")) : suite_new(SUITE_MATCHES, NULL);
    suite->id = id;
    suite->origin = origin_from_json(is_gate ? row : NULL);
    json_fit_at(row, "uuid", suite->uuid, sizeof suite->uuid);
    const bool ok = rows && (is_gate ? load_checks(store, suite, flaw, error)
                                     : load_matches(store, suite, error));
    if (!row)
        error_set(flaw, ERROR_SYSTEM, "suite %" PRId64 " is missing from %s", id, store->path);
    *loaded = ok && flaw->kind == ERROR_NONE ? TAKE(suite) : NULL;
    return ok;
}

Suite *store_load_entries(Store *store, int64_t id, Error *error) {
    Error flaw = {ERROR_NONE, ""};
    Suite *suite = NULL;
    if (read_suite(store, id, &suite, &flaw, error) && !suite)
        *error = flaw;
    return suite;
}

bool store_try_gate(Store *store, int64_t id, Suite **gate, Error *error) {
    Error flaw = {ERROR_NONE, ""};
    const bool ok = read_suite(store, id, gate, &flaw, error);
    if (ok && !*gate)
        sink_say(store->sink, EVENT_WARNING, "skipped: %s", flaw.message);
    return ok;
}

bool store_set_command(Store *store, int64_t suite, json_t *command, Error *error) {
    return sql_update(store, "suites", suite, json_pack("{so}", "command", command), error);
}

json_t *store_find_command(Store *store, int64_t suite, Error *error) {
    json_auto_t *rows =
        sql_query(store, "SELECT command FROM suites WHERE id = ?", sql_id(suite), error);
    const char *command = json_text_at(json_array_get(rows, 0), "command");
    json_t *words = command ? json_loads(command, 0, NULL) : NULL;
    return words || !rows ? words : json_array();
}
