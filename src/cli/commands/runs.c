#include "base/number.h"
#include "bench/phrases.h"
#include "cli/filter.h"
#include "cli/output.h"
#include "cli/table.h"

#include <inttypes.h>

enum { LATEST_DEFAULT = 20 };

static const char *status_word(Store *store, const Run *run) {
    if (run->status == RUN_RUNNING && !store_run_is_live(store, run->id))
        return "killed";
    return run->test.verdict == VERDICT_NONE ? run_status_names[run->status]
                                             : verdict_names[run->test.verdict];
}

static void add_row(Table *table, Store *store, const Run *run) {
    table_cell(table, "%" PRId64, run->id);
    table_cell(table, "%.10s %.5s", run->origin.started_at, run->origin.started_at + 11);
    table_cell(table, "%s", run->spec.game);
    table_cell(table, "%s", run_player_name(run, ROLE_A));
    table_cell(table, "%s", run_player_name(run, ROLE_B));
    table_cell(table, "%s", number_count(run->tally.games).text);
    table_cell(table, "%s", run->tally.games ? phrase_score(tally_score(&run->tally)).text : "");
    table_cell(table, "%s", status_word(store, run));
    table_cell(table, "%s", run->spec.label ? run->spec.label : "");
}

static bool print_runs(Store *store, const RunIds *found, bool as_json, Error *error) {
    json_t *list = json_array();
    Table table = table_new("rllllrlll", "");
    if (!as_json && found->count > 0)
        table_heading(&table, "run|started (UTC)|game|A|B|games|A's score|status|label");
    bool ok = true;
    for (size_t i = 0; ok && i < found->count; i++) {
        Run *run = store_load_run(store, found->ids[i], error);
        ok = run != NULL;
        if (ok && as_json)
            json_array_append_new(list, run_export_json(run));
        else if (ok)
            add_row(&table, store, run);
        run_free(run);
    }
    table_print(&table);
    if (ok && as_json)
        output_json(json_incref(list));
    else if (found->count == 0)
        output_line("No run matches.");
    json_decref(list);
    return ok;
}

static Status runs_run(const Args *args, Error *error) {
    Filter filter;
    if (!filter_from_args(args, &filter, error))
        return status_of(error);
    filter.run_filter.latest = args_has(args, "json") ? 0 : LATEST_DEFAULT;
    if (!args_integer(args, "limit", 0, INT64_MAX, &filter.run_filter.latest, error))
        return status_of(error);
    Store *store = store_open(args_database(args), STORE_READ, error);
    RunIds found = {0};
    const bool ok = store && store_find_runs(store, &filter.run_filter, &found, error) &&
                    print_runs(store, &found, args_has(args, "json"), error);
    if (ok && found.count == LATEST_DEFAULT && !args_has(args, "limit") && !args_has(args, "json"))
        output_line("These are the latest %d; --limit 0 shows all.", LATEST_DEFAULT);
    free(found.ids);
    store_close(store);
    return ok ? STATUS_DONE : status_of(error);
}

static const Flag runs_flags[] = {
    {"limit", "N", "only the latest N, or all for 0 (default: 20; all as JSON)"},
    FLAG_DB,
    FLAG_JSON,
    {0},
};

const Command runs_command = {
    .name = "runs",
    .summary = "list the stored runs",
    .example = "arena runs --game backgammon --since 7d",
    .flags = {filter_flags, runs_flags},
    .run = runs_run,
};
