#include "bench/stats/phrases.h"
#include "bench/store/suites.h"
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

static json_t *planned_json(const SuiteEntry *entry, const char *reason) {
    return json_pack("{so so so so so sb so}", "name", json_from_text(entry->name), "game",
                     json_from_text(entry->plan.game), "a",
                     json_from_text(suite_entry_player(entry, ROLE_A)), "b",
                     json_from_text(suite_entry_player(entry, ROLE_B)), "n",
                     json_from_count(entry->plan.games), "reused", entry->reused, "reason",
                     json_from_text(reason));
}

static void print_plan_json(const Suite *suite, const Strings *reasons, Forecast forecast) {
    fputs("{\"runs\": [", stdout);
    for (size_t i = 0; i < suite->entries.count; i++)
        print_json_part(i ? ", " : "",
                        planned_json(&suite->entries.items[i], reasons ? reasons->items[i] : NULL));
    print_json_part("], \"withdrawn\": ", withdrawals_json(suite));
    print_json_part(", \"later_runs\": ",
                    json_from_count(suite_expected_count(suite) - suite->entries.count));
    print_json_part(", \"seconds\": ", json_from_real(forecast.seconds));
    print_json_part(", \"caveat\": ", json_null());
    puts("}");
}

void suite_view_plan(const Args *args, const Suite *suite, const Strings *reasons,
                     Forecast forecast) {
    if (args_has(args, "json")) {
        print_plan_json(suite, reasons, forecast);
        return;
    }
    AUTO(Table) table = table_new("game|A|B|>games|");
    size_t to_play = 0;
    for (size_t i = 0; i < suite->entries.count; i++) {
        const SuiteEntry *entry = &suite->entries.items[i];
        const char *reason = reasons ? reasons->items[i] : NULL;
        table_cell(&table, "%s", entry->plan.game);
        table_cell(&table, "%s", suite_entry_player(entry, ROLE_A));
        table_cell(&table, "%s", suite_entry_player(entry, ROLE_B));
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

static void warn_of_counts(const Run *run) {
    if (run->tally.disputed > 0 || run->tally.unconfirmed > 0)
        print_styled(STYLE_DOUBT, "%s against %s: %s.", run_player_name(run, ROLE_A),
                     run_player_name(run, ROLE_B), run_caveat(run).text);
}

/* Meanwhile it prints each run with `as_json`, or else any doubt about who won its games. `tests`
 * gets a line for each that has a verdict. */
static bool gather(Store *store, Ranking *ranking, bool as_json, Strings *tests, Error *error) {
    const char *separator = "";
    vector_for (entry, &ranking->suite->entries) {
        if (!store_open_entry(store, entry, error) || !ranking_add(ranking, store, entry, error))
            return false;
        const Run *run = entry->run;
        if (run && as_json) {
            json_t *json = store_run_json(store, run, error);
            if (!json)
                return false;
            json_put(json, "reused", json_boolean(entry->reused));
            print_json_part(separator, json);
            separator = ", ";
        } else if (run) {
            warn_of_counts(run);
        }
        if (run && !as_json && run->test.verdict != VERDICT_NONE)
            vector_add(tests, str_format("SPRT %s: %s%s", verdict_names[run->test.verdict],
                                         entry->name, phrase_model(&run->plan.test).text));
        suite_close_entry(ranking->suite, entry);
    }
    return true;
}

static void print_tables(Ranking *ranking, bool as_json) {
    const char *separator = "";
    ranking_rate(ranking);
    for (size_t i = 0; i < ranking->count; i++) {
        const GameTable *table = &ranking->tables[i];
        if (table->standings.player_count > 0 && as_json) {
            print_json_part(separator, leaderboard_json(table));
            separator = ", ";
        } else if (table->standings.player_count > 0) {
            putchar('\n');
            ranking_view_cross_table(table);
        }
    }
}

static bool print_results(Store *store, Ranking *ranking, bool as_json, Error *error) {
    AUTO(Strings) tests = {0};
    if (as_json)
        printf("{\"suite\": %" PRId64 ", \"runs\": [", ranking->suite->id);
    if (!gather(store, ranking, as_json, &tests, error))
        return false;
    fputs(as_json ? "], \"tables\": [" : "", stdout);
    print_tables(ranking, as_json);
    vector_for (line, &tests)
        print_line("%s", *line);
    if (as_json) {
        print_json_part("], \"withdrawn\": ", withdrawals_json(ranking->suite));
        puts("}");
    } else {
        ranking_view_withdrawals(ranking->suite);
    }
    return true;
}

Status suite_view_results(const Args *args, Suite *suite, Error *error) {
    Ranking ranking = {.suite = suite};
    const bool printed =
        print_results(args->runner->store, &ranking, args_has(args, "json"), error);
    const Verdict verdict = printed ? ranking_verdict(&ranking, error) : VERDICT_ERROR;
    ranking_free(&ranking);
    return printed ? status_of_verdict(verdict) : status_of(error);
}
