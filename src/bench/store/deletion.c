#include "bench/store/sql.h"
#include "bench/store/upkeep.h"

#include <inttypes.h>

/* Every statement here is given two arrays of ids. */
#define WITH_SETS                                                                                  \
    "WITH doomed_runs AS (SELECT value FROM json_each(?1)),"                                       \
    "  doomed_suites AS (SELECT value FROM json_each(?2)) "

json_t *deletion_ids_json(const RunIds *ids) {
    json_t *array = json_array();
    vector_for (id, ids)
        json_array_append_new(array, json_integer(*id));
    return array;
}

static json_t *sets(const Deletion *deletion) {
    return json_pack("[o o]", deletion_ids_json(&deletion->runs),
                     deletion_ids_json(&deletion->suites));
}

/* Replaces `ids`, which may be one of the sets. */
static bool select_ids(Store *store, const Deletion *deletion, const char *sql, RunIds *ids,
                       Error *error) {
    json_t *values = sets(deletion);
    free(ids->items);
    return sql_run_ids(store, sql, values, ids, error);
}

static bool refuse_range(const Store *store, const char *what, IdRange range, Error *error) {
    error_set(error, ERROR_INPUT, "there is no %s %" PRId64, what, range.first);
    if (range.last > range.first)
        error_append(error, " to %" PRId64, range.last);
    error_append(error, " in %s; arena runs lists them", store->path);
    return false;
}

/* `what` is "run" or "suite". */
static bool find_named(Store *store, const char *what, const IdRange *ranges, size_t count,
                       RunIds *named, Error *error) {
    AUTO_FREE char *sql = str_format("SELECT id FROM %ss WHERE id BETWEEN ? AND ?", what);

    for (const IdRange *range = ranges; count-- > 0; range++) {
        AUTO_VECTOR RunIds found = {0};
        if (!sql_run_ids(store, sql,
                         json_pack("[o o]", json_integer(range->first), json_integer(range->last)),
                         &found, error))
            return false;
        if (found.count == 0)
            return refuse_range(store, what, *range, error);
        vector_for (id, &found)
            vector_add(named, *id);
    }
    return true;
}

static bool follow_links(Store *store, Deletion *deletion, Error *error) {
    static const char runs[] =
        WITH_SETS "SELECT id FROM runs WHERE id IN doomed_runs OR (suite_id IN doomed_suites AND"
                  "  id NOT IN (SELECT run_id FROM suite_runs WHERE suite_id NOT IN doomed_suites))"
                  "  ORDER BY id";
    static const char suites[] =
        WITH_SETS "SELECT id FROM suites WHERE id IN doomed_suites OR id IN ("
                  "  SELECT suite_runs.suite_id FROM suite_runs JOIN runs ON runs.id = run_id"
                  "  GROUP BY 1 HAVING min(run_id IN doomed_runs)) ORDER BY id";
    static const char kept[] = WITH_SETS "SELECT id FROM runs WHERE suite_id IN doomed_suites"
                                         "  AND id NOT IN doomed_runs ORDER BY id";
    static const char shortened[] =
        WITH_SETS "SELECT id FROM suites WHERE id NOT IN doomed_suites AND id IN ("
                  "  SELECT suite_id FROM suite_runs WHERE run_id IN doomed_runs) ORDER BY id";
    return select_ids(store, deletion, runs, &deletion->runs, error) &&
           select_ids(store, deletion, suites, &deletion->suites, error) &&
           select_ids(store, deletion, kept, &deletion->kept, error) &&
           select_ids(store, deletion, shortened, &deletion->shortened, error) &&
           sql_integer(store, WITH_SETS "SELECT sum(games) FROM runs WHERE id IN doomed_runs",
                       sets(deletion), &deletion->games, error);
}

static bool check_idle(Store *store, const char *what, const RunIds *ids,
                       bool (*is_live)(Store *, int64_t), Error *error) {
    vector_for (id, ids)
        if (is_live(store, *id))
            return FAIL_INPUT(error, "%s %" PRId64 " is being played; stop it first", what, *id);
    return true;
}

/* Without the check that failed, a gate would have passed. */
static bool check_gates_whole(Store *store, const Deletion *deletion, Error *error) {
    int64_t gate = 0;
    if (!sql_integer(store,
                     WITH_SETS "SELECT id FROM suites WHERE kind = 'gate'"
                               "  AND id NOT IN doomed_suites AND id IN ("
                               "    SELECT suite_id FROM suite_runs WHERE run_id IN doomed_runs)",
                     sets(deletion), &gate, error))
        return false;
    return gate == 0 || FAIL_INPUT(error,
                                   "that is only a part of gate %" PRId64 ", whose verdict needs "
                                   "every check; arena delete --suite %" PRId64 " removes them all",
                                   gate, gate);
}

static bool plan(Store *store, const DeletionRequest *request, Deletion *deletion, Error *error) {
    return find_named(store, "run", request->runs, request->run_count, &deletion->runs, error) &&
           find_named(store, "suite", request->suites, request->suite_count, &deletion->suites,
                      error) &&
           follow_links(store, deletion, error) &&
           check_idle(store, "run", &deletion->runs, store_run_is_live, error) &&
           check_idle(store, "suite", &deletion->suites, claims_suite_is_live, error) &&
           check_idle(store, "suite", &deletion->shortened, claims_suite_is_live, error) &&
           check_gates_whole(store, deletion, error);
}

/* The schema's triggers do the rest, as they do for a DELETE that a user types. */
static bool carry_out(Store *store, const Deletion *deletion, Error *error) {
    return sql_run(store, WITH_SETS "DELETE FROM runs WHERE id IN doomed_runs", sets(deletion),
                   error) &&
           sql_run(store, WITH_SETS "DELETE FROM suites WHERE id IN doomed_suites", sets(deletion),
                   error);
}

bool store_delete(Store *store, const DeletionRequest *request, Deletion *deletion, Error *error) {
    *deletion = (Deletion){0};
    if (request->dry_run)
        return plan(store, request, deletion, error);
    return transaction_begin(store, error) &&
           transaction_end(
               store, plan(store, request, deletion, error) && carry_out(store, deletion, error),
               error);
}

void deletion_free(Deletion *deletion) {
    free(deletion->runs.items);
    free(deletion->suites.items);
    free(deletion->kept.items);
    free(deletion->shortened.items);
}
