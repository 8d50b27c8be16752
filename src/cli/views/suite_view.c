#include "bench/stats/phrases.h"
#include "cli/print.h"
#include "cli/views/views.h"

#include <inttypes.h>

static json_t *withdrawals_json(const Suite *suite) {
    json_t *list = json_array();
    vector_for (each, &suite->withdrawals)
        json_array_append_new(list, json_pack("{so so so}", "game", json_from_text(each->game),
                                              "player", json_from_text(each->player), "reason",
                                              json_from_text(each->reason)));
    return list;
}

static json_t *plan_json(const Suite *suite, const Strings *reasons, Forecast forecast) {
    json_t *runs = json_array();
    vector_for (entry, &suite->entries)
        json_array_append_new(
            runs, json_pack("{so so so so so sb so}", "name", json_from_text(entry->name), "game",
                            json_from_text(entry->plan.game), "a",
                            json_from_text(suite_entry_player(entry, ROLE_A)), "b",
                            json_from_text(suite_entry_player(entry, ROLE_B)), "n",
                            json_from_count(entry->plan.games), "reused", entry->reused, "reason",
                            json_from_text(reasons ? reasons->items[entry - suite->entries.items]
                                                   : NULL)));
    return json_pack("{so so so so sn}", "runs", runs, "withdrawn", withdrawals_json(suite),
                     "later_runs",
                     json_from_count(suite_expected_count(suite) - suite->entries.count), "seconds",
                     json_from_real(forecast.seconds), "caveat");
}

void suite_view_plan(const Args *args, const Suite *suite, const Strings *reasons,
                     Forecast forecast) {
    if (args_has(args, "json")) {
        print_json(plan_json(suite, reasons, forecast));
        return;
    }
    AUTO(Table) table = table_new("game|A|B|>games|");
    size_t to_play = 0;
    vector_for (entry, &suite->entries) {
        const char *reason = reasons ? reasons->items[entry - suite->entries.items] : NULL;
        table_cells(&table, entry->plan.game, suite_entry_player(entry, ROLE_A),
                    suite_entry_player(entry, ROLE_B));
        table_cell(&table, "%s%s", entry->plan.test.active ? "up to " : "",
                   number_count(entry->plan.games).text);
        table_cell(&table, "%s", entry->reused ? "already played" : reason ? reason : "");
        to_play += !entry->reused;
    }
    table_print(&table, "");
    ranking_view_withdrawals(suite);
    print_line("%zu %s would be played.", to_play, to_play == 1 ? "match" : "matches");
    if (suite_expected_count(suite) > suite->entries.count)
        print_line("The later Swiss rounds would add about %s%s.",
                   number_count(suite_expected_count(suite) - suite->entries.count).text,
                   reasons ? ", less those that can be reused" : "");
    if (forecast.seconds > 0)
        print_line("By a few trial games, that would take %s %s.",
                   forecast.at_least  ? "at least"
                   : forecast.at_most ? "up to"
                                      : "roughly",
                   number_duration(forecast.seconds).text);
}

typedef struct {
    Store *store;
    size_t printed; /* runs, as JSON */
    Strings tests;  /* or else a line for each that has a verdict */
} Listing;

/* JSON goes out a run at a time, because there may be very many. */
static bool print_run_json(void *context, const SuiteEntry *entry, Error *error) {
    Listing *listing = context;
    json_t *json = store_run_json(listing->store, entry->run, error);
    if (!json)
        return false;
    json_put(json, "reused", json_boolean(entry->reused));
    print_json_part(listing->printed++ ? ", " : "", json);
    return true;
}

static bool note_run(void *context, const SuiteEntry *entry, Error *error) {
    const Run *run = entry->run;
    if (run->tally.disputed > 0 || run->tally.unconfirmed > 0)
        print_styled(STYLE_DOUBT, "%s against %s: %s.", run_player_name(run, ROLE_A),
                     run_player_name(run, ROLE_B), run_caveat(run).text);
    if (run->test.verdict != VERDICT_NONE)
        vector_add(&((Listing *)context)->tests,
                   str_format("SPRT %s: %s%s", verdict_names[run->test.verdict], entry->name,
                              phrase_model(&run->plan.test).text));
    return true;
}

static void end_json(const Ranking *ranking) {
    AUTO(Overall) overall = {0};
    json_t *tables = json_array();
    vector_for (game, &ranking->tables) {
        overall_add(&overall, game);
        if (game->players.count > 0)
            json_array_append_new(tables, leaderboard_json(game));
    }
    overall_settle(&overall);
    print_json_part("], \"tables\": ", tables);
    print_json_part(", \"withdrawn\": ", withdrawals_json(ranking->suite));
    print_json_part(", \"overall\": ", overall_json(&overall));
    puts("}");
}

static Status print_results(const Args *args, Suite *suite, bool as_json, Error *error) {
    AUTO(Ranking) ranking = {.suite = suite};
    Listing listing = {.store = args->runner->store};
    if (as_json)
        printf("{\"suite\": %" PRId64 ", \"runs\": [", suite->id);
    const bool ok = ranking_gather(&ranking, listing.store, as_json ? print_run_json : note_run,
                                   &listing, error);
    if (ok && as_json)
        end_json(&ranking);
    else if (ok)
        ranking_view(&ranking, true);
    vector_for (line, &listing.tests)
        print_line("%s", *line);
    strings_free(&listing.tests);
    return ok ? status_of_verdict(ranking_verdict(&ranking, error)) : status_of(error);
}

Status suite_view_results(const Args *args, Suite *suite, Error *error) {
    if (args_has(args, "json") && args_has(args, "summary"))
        print_results(args, suite, false, error); /* a fault here recurs below */
    return print_results(args, suite, args_has(args, "json"), error);
}
