#include "base/table.h"
#include "bench/stats/phrases.h"
#include "cli/flags.h"
#include "cli/playing.h"
#include "cli/print.h"

#include <inttypes.h>

enum { LATEST_DEFAULT = 20 };

/* A test that has yet to end says where its ratio stands between its bounds. */
static Phrase status_of_run(Store *store, const Run *run) {
    const SequentialTest *test = &run->plan.test;
    const bool killed = run->status == RUN_RUNNING && !store_run_is_live(store, run->id);
    if (run_verdict(run) != VERDICT_NONE && !killed)
        return phrase_format("%s", verdict_names[run_verdict(run)]);
    const char *status = killed ? "killed" : run_status_names[run->status];
    if (!test->active || run->tally.games == 0)
        return phrase_format("%s", status);
    const SprtBounds bounds = sprt_bounds(test->alpha, test->beta);
    return phrase_format("%s, LLR %+.2f (%.2f, %.2f)", status, run->test.ratio, bounds.lower,
                         bounds.upper);
}

static void add_row(Table *table, Store *store, const Run *run) {
    table_cell(table, "%" PRId64, run->id);
    table_cell(table, "%.10s %.5s", run->origin.started_at, run->origin.started_at + 11);
    table_cells(table, run->plan.game, run_player_name(run, ROLE_A), run_player_name(run, ROLE_B),
                number_count(run->tally.games).text,
                run->tally.games ? phrase_score(tally_score(&run->tally)).text : "",
                status_of_run(store, run).text);
    table_cell(table, "%.0" PRId64, run->suite_id); /* which prints nothing for 0 */
    table_cell(table, "%s", run->plan.label ? run->plan.label : "");
}

/* JSON goes out a run at a time, because there may be very many. */
static bool print_runs(Store *store, const RunIds *found, bool as_json, Error *error) {
    AUTO(Table) table =
        table_new(">run|started (UTC)|game|A|B|>games|A's score|status|>suite|label");
    size_t shown = 0;
    vector_for (id, found) {
        AUTO(Run) *run = NULL;
        if (!store_try_run(store, *id, &run, error))
            return false;
        json_t *json = NULL;
        if (run && as_json && !(json = store_run_json(store, run, error)))
            return false;
        if (json)
            print_json_part(shown == 0 ? "[" : ", ", json);
        else if (run)
            add_row(&table, store, run);
        shown += run != NULL;
    }
    table_print(&table, "");
    if (as_json)
        puts(shown ? "]" : "[]");
    else if (shown == 0)
        print_line("No run matches.");
    return true;
}

static Status runs_run(const Args *args, Error *error) {
    FilterFlags filter;
    if (!filter_from_args(args, &filter, error))
        return status_of(error);
    filter.run_filter.latest = args_has(args, "json") ? 0 : LATEST_DEFAULT;
    if (!args_integer(args, "limit", 0, INT64_MAX, &filter.run_filter.latest, error))
        return status_of(error);
    Store *store = args->runner->store = args_open_store(args, STORE_READ, error);
    int64_t id = 0;
    if (store && args->operand_count > 0 && args_operand_integer(args, 0, "RUN", 1, &id, error))
        return playing_print_run(args, id, error) ? STATUS_DONE : status_of(error);
    AUTO_VECTOR RunIds found = {0};
    if (!store || args->operand_count > 0 ||
        !store_find_runs(store, &filter.run_filter, &found, error) ||
        !print_runs(store, &found, args_has(args, "json"), error))
        return status_of(error);
    if (found.count == LATEST_DEFAULT && !args_has(args, "limit") && !args_has(args, "json"))
        print_line("These are the latest %d; --limit 0 shows all.", LATEST_DEFAULT);
    return STATUS_DONE;
}

static const Flag runs_flags[] = {
    {"limit", "N", "only the latest N, or all for 0 (default: 20; all as JSON)"},
    FLAG_DB,
    FLAG_JSON,
    {0},
};

const Command runs_command = {
    .name = "runs",
    .group = TO_SEE,
    .operands = "[RUN]",
    .summary = "list the stored runs, or sum up one",
    .example = "arena runs --game checkers --since 7d",
    .flags = {filter_flags, runs_flags},
    .run = runs_run,
};
