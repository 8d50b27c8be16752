#include "bench/store/sql.h"
#include "bench/store/upkeep.h"

#include <inttypes.h>

enum { RUNS, SUITES, KEPT, SHORTENED };

static const char *const lists[] = {"runs", "suites", "kept_runs", "shortened_suites"};

/* From the named runs and suites: each list's ids, with a run's games, and whether a suite is a
 * gate. */
static const char consequences[] =
    "WITH named_runs AS (SELECT value FROM json_each(?1)),"
    "  named_suites AS (SELECT value FROM json_each(?2)),"
    "  doomed_runs AS (SELECT id FROM runs WHERE id IN named_runs OR (suite_id IN named_suites"
    "    AND id NOT IN (SELECT run_id FROM suite_runs WHERE suite_id NOT IN named_suites))),"
    "  doomed_suites AS (SELECT id FROM suites WHERE id IN named_suites OR id IN ("
    "    SELECT suite_runs.suite_id FROM suite_runs JOIN runs ON runs.id = run_id"
    "    GROUP BY 1 HAVING min(run_id IN doomed_runs)))"
    "SELECT 0, id, games, 0 FROM runs WHERE id IN doomed_runs"
    "  UNION SELECT 1, id, 0, 0 FROM doomed_suites"
    "  UNION SELECT 2, id, 0, 0 FROM runs WHERE suite_id IN doomed_suites AND id NOT IN doomed_runs"
    "  UNION SELECT 3, id, 0, kind = 'gate' FROM suites WHERE id NOT IN doomed_suites"
    "    AND id IN (SELECT suite_id FROM suite_runs WHERE run_id IN doomed_runs) ORDER BY 1, 2";

/* `what` is "run" or "suite". */
static bool find_named(Store *store, const char *what, const Ranges *ranges, json_t *named,
                       Error *error) {
    vector_for (range, ranges) {
        AUTO_VECTOR RunIds found = {0};
        if (!sql_run_ids(store,
                         phrase_format("SELECT id FROM %ss WHERE id BETWEEN ? AND ?", what).text,
                         json_pack("[o o]", json_integer(range->first), json_integer(range->last)),
                         &found, error))
            return false;
        const Phrase end = phrase_format(" to %" PRId64, range->last);
        if (found.count == 0)
            return FAIL_INPUT(error, "there is no %s %" PRId64 "%s in %s; arena runs lists them",
                              what, range->first, range->last > range->first ? end.text : "",
                              store->path);
        vector_for (id, &found)
            json_array_append_new(named, json_integer(*id));
    }
    return true;
}

static bool plan(Store *store, const Ranges *runs, const Ranges *suites, json_t *deletion,
                 Error *error) {
    json_auto_t *named = json_pack("[[] []]");
    bool ok = find_named(store, "run", runs, json_array_get(named, RUNS), error) &&
              find_named(store, "suite", suites, json_array_get(named, SUITES), error);
    sqlite3_stmt *query = ok ? sql_prepare(store, consequences, TAKE(named), error) : NULL;
    int64_t games = 0;
    while (sql_next(store, query, &ok, error)) {
        const int list = sqlite3_column_int(query, 0);
        const int64_t id = sqlite3_column_int64(query, 1);
        games += sqlite3_column_int64(query, 2);
        json_array_append_new(json_object_get(deletion, lists[list]), json_integer(id));
        if (list != KEPT && (list == RUNS ? store_run_is_live : claims_suite_is_live)(store, id))
            ok = FAIL_INPUT(error, "%s %" PRId64 " is being played; stop it first",
                            list == RUNS ? "run" : "suite", id);
        else if (sqlite3_column_int(query,
                                    3)) /* without the check that failed, it would have passed */
            ok = FAIL_INPUT(error,
                            "that is only a part of gate %" PRId64 ", whose verdict needs "
                            "every check; arena delete --suite %" PRId64 " removes them all",
                            id, id);
    }
    json_put(deletion, "games", json_integer(games));
    return ok;
}

json_t *store_delete(Store *store, const Ranges *runs, const Ranges *suites, bool dry_run,
                     Error *error) {
    json_auto_t *deletion = json_object();
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        json_put(deletion, lists[list], json_array());
    if (dry_run)
        return plan(store, runs, suites, deletion, error) ? TAKE(deletion) : NULL;
    bool ok = transaction_begin(store, error) && plan(store, runs, suites, deletion, error);
    /* The schema's triggers do the rest, as they do for a DELETE that a user types. */
    for (size_t list = RUNS; ok && list <= SUITES; list++)
        ok = sql_run(store,
                     phrase_format("DELETE FROM %s WHERE id IN (SELECT value FROM json_each(?))",
                                   lists[list])
                         .text,
                     json_pack("[O]", json_object_get(deletion, lists[list])), error);
    return transaction_end(store, ok, error) ? TAKE(deletion) : NULL;
}
