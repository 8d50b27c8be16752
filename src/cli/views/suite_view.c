#include "cli/views/suite_view.h"

#include "base/number.h"
#include "base/str.h"
#include "base/table.h"
#include "bench/stats/phrases.h"
#include "bench/store/suites.h"
#include "bench/suite/reuse.h"
#include "bench/suite/suite_play.h"
#include "cli/print.h"
#include "cli/views/gate_view.h"
#include "cli/views/ranking_view.h"

static bool apply_flags(const void *args, Plan *plan, Error *error) {
    return args_settings(args, plan, error);
}

Overrides suite_view_overrides(const Args *args) {
    return (Overrides){apply_flags, args};
}

static json_t *withdrawals_json(const Suite *suite) {
    json_t *list = json_array();
    for (size_t i = 0; i < suite->withdrawal_count; i++) {
        const Withdrawal *withdrawal = &suite->withdrawals[i];
        json_array_append_new(list,
                              json_pack("{so so so}", "game", json_from_text(withdrawal->game),
                                        "player", json_from_text(withdrawal->player), "reason",
                                        json_from_text(withdrawal->reason)));
    }
    return list;
}

static uint64_t planned_games(const SuiteEntry *entry) {
    return entry->run ? entry->run->plan.games : entry->games;
}

static json_t *planned_json(const SuiteEntry *entry, const char *reason) {
    return json_pack("{so so so so so sb so}", "name", json_from_text(entry->name), "game",
                     json_from_text(suite_entry_game(entry)), "a",
                     json_from_text(suite_entry_player(entry, ROLE_A)), "b",
                     json_from_text(suite_entry_player(entry, ROLE_B)), "n",
                     json_from_count(planned_games(entry)), "reused", entry->reused, "reason",
                     json_from_text(reason));
}

static void print_plan_json(const Suite *suite, const json_t *reasons, Forecast forecast) {
    fputs("{\"runs\": [", stdout);
    for (size_t i = 0; i < suite->count; i++)
        print_json_part(i ? ", " : "", planned_json(&suite->entries[i],
                                                    json_string_value(json_array_get(reasons, i))));
    print_json_part("], \"withdrawn\": ", withdrawals_json(suite));
    print_json_part(", \"later_runs\": ",
                    json_from_count(suite_expected_count(suite) - suite->count));
    print_json_part(", \"seconds\": ", json_from_real(forecast.seconds));
    print_json_part(", \"caveat\": ", json_from_text(reuse_caveat(suite)));
    puts("}");
}

void suite_view_plan(const Args *args, const Suite *suite, const json_t *reasons,
                     Forecast forecast) {
    if (args_has(args, "json")) {
        print_plan_json(suite, reasons, forecast);
        return;
    }
    AUTO(Table) table = table_new("game|A|B|>games|");
    size_t to_play = 0;
    for (size_t i = 0; i < suite->count; i++) {
        const SuiteEntry *entry = &suite->entries[i];
        const Run *run = entry->run ? entry->run : entry->heat->model;
        const char *reason = json_string_value(json_array_get(reasons, i));
        table_cell(&table, "%s", suite_entry_game(entry));
        table_cell(&table, "%s", suite_entry_player(entry, ROLE_A));
        table_cell(&table, "%s", suite_entry_player(entry, ROLE_B));
        table_cell(&table, "%s%s", run->plan.test.active ? "up to " : "",
                   number_count(planned_games(entry)).text);
        table_cell(&table, "%s", entry->reused ? "already played" : reason ? reason : "");
        to_play += !entry->reused;
    }
    table_print(&table, "");
    ranking_view_withdrawals(suite);
    if (reuse_caveat(suite))
        print_line("%s.", reuse_caveat(suite));
    print_line("%zu %s would be played.", to_play, to_play == 1 ? "match" : "matches");
    if (suite_expected_count(suite) > suite->count)
        print_line("The later Swiss rounds would add about %s%s.",
                   number_count(suite_expected_count(suite) - suite->count).text,
                   reasons ? ", less those that can be reused" : "");
    if (forecast.seconds > 0)
        print_line("By a few trial games, that would take %s %s.",
                   forecast.at_least  ? "at least"
                   : forecast.at_most ? "up to"
                                      : "roughly",
                   number_duration(forecast.seconds).text);
}

typedef struct {
    LiveRunner *live;
    const Args *args;
} View;

static void before_run(void *context, const Suite *suite, size_t index) {
    Progress *progress = &((View *)context)->live->progress;
    snprintf(progress->title, sizeof progress->title, "%zu/%zu ", index + 1,
             suite_expected_count(suite));
}

/* How far the suite has come is progress, so it goes to stderr. */
static void report_match(const Suite *suite, size_t index) {
    const SuiteEntry *entry = &suite->entries[index];
    const Run *run = entry->run;
    const uint64_t forfeits = tally_forfeits(&run->tally);
    Text line = {0};
    text_format(&line, "%zu/%zu %s: %s against %s: ", index + 1, suite_expected_count(suite),
                run->plan.game, run_player_name(run, ROLE_A), run_player_name(run, ROLE_B));
    if (run->status == RUN_WITHDRAWN)
        text_format(&line, "%s is withdrawn", run_player_name(run, run->culprit));
    else if (run->status == RUN_FAILED)
        text_add(&line, "set aside");
    else
        text_format(&line, "%s in %s games%s", phrase_score(tally_score(&run->tally)).text,
                    number_count(run->tally.games).text, entry->reused ? ", played before" : "");
    if (forfeits > 0)
        text_format(&line, ", %s forfeited", number_count(forfeits).text);
    print_note("%s", line.bytes);
    text_free(&line);
}

static void after_run(void *context, const Suite *suite, size_t index) {
    const View *view = context;
    progress_clear(&view->live->progress);
    if (suite->kind == SUITE_GATE && !args_has(view->args, "json"))
        gate_view_check(view->live->runner.store, suite, index);
    else if (suite->kind == SUITE_MATCHES && !args_has(view->args, "quiet"))
        report_match(suite, index);
}

bool suite_view_play(LiveRunner *live, const Args *args, Suite *suite, Error *error) {
    View view = {live, args};
    const bool ok = suite_play(&live->runner, suite,
                               &(SuiteListener){before_run, after_run, &view, false}, error);
    progress_clear(&live->progress);
    return ok;
}

typedef struct {
    Verdict verdict;
    Phrase model;
} TestResult;

/* What is gathered in one pass over a suite's runs. */
typedef struct {
    Ranking ranking;
    TestResult *tests; /* by entry */
    Verdict worst;
    bool any_done, any_test, any_lost;
} Results;

static void add_result(Results *results, const Suite *suite, size_t index) {
    const SuiteEntry *entry = &suite->entries[index];
    const Run *run = entry->run;
    results->tests[index] = (TestResult){run->test.verdict, phrase_model(&run->plan.test)};
    if (run->test.verdict > results->worst)
        results->worst = run->test.verdict;
    results->any_done |= run->status == RUN_DONE;
    results->any_test |= run->plan.test.active;
}

static void warn_of_counts(const Run *run) {
    if (run->tally.disputed == 0 && run->tally.unconfirmed == 0)
        return;
    const Caveat caveat = run_caveat(run);
    print_styled(STYLE_DOUBT, "%s against %s: %s.", run_player_name(run, ROLE_A),
                 run_player_name(run, ROLE_B), caveat.text);
}

/* Meanwhile it prints each run with `as_json`, or else any doubt about who won its games. */
static bool gather(Store *store, Suite *suite, bool as_json, Results *results, Error *error) {
    const char *separator = "";
    for (size_t i = 0; i < suite->count; i++) {
        SuiteEntry *entry = &suite->entries[i];
        if (!store_open_entry(store, entry, error) ||
            (entry->run && !ranking_add(&results->ranking, store, entry, error)))
            return false;
        results->any_lost |= !entry->run;
        if (entry->run)
            add_result(results, suite, i);
        if (entry->run && as_json) {
            json_t *run = run_summary_json(entry->run);
            json_put(run, "reused", json_boolean(entry->reused));
            print_json_part(separator, run);
            separator = ", ";
        } else if (entry->run) {
            warn_of_counts(entry->run);
        }
        suite_close_entry(entry);
    }
    return true;
}

static void print_tables(Results *results, bool as_json) {
    const char *separator = "";
    Ranking *ranking = &results->ranking;
    ranking_rate(ranking);
    for (const GameTable *table = ranking->tables; table < ranking->tables + ranking->count;
         table++) {
        if (table->standings.player_count > 0 && as_json) {
            print_json_part(separator, leaderboard_json(table));
            separator = ", ";
        } else if (table->standings.player_count > 0) {
            putchar('\n');
            ranking_view_cross_table(table);
        }
    }
}

static bool print_as_json(Store *store, Suite *suite, Results *results, Error *error) {
    print_json_part("{\"suite\": ", json_integer(suite->id));
    fputs(", \"runs\": [", stdout);
    if (!gather(store, suite, true, results, error))
        return false;
    fputs("], \"tables\": [", stdout);
    print_tables(results, true);
    print_json_part("], \"withdrawn\": ", withdrawals_json(suite));
    puts("}");
    return true;
}

static bool print_text(Store *store, Suite *suite, Results *results, Error *error) {
    if (!gather(store, suite, false, results, error))
        return false;
    print_tables(results, false);
    for (size_t i = 0; i < suite->count; i++)
        if (results->tests[i].verdict != VERDICT_NONE)
            print_line("SPRT %s: %s%s", verdict_names[results->tests[i].verdict],
                       suite->entries[i].name, results->tests[i].model.text);
    ranking_view_withdrawals(suite);
    return true;
}

/* As in a gate: a failed test outweighs one that could not be played, and that an undecided one. */
static Status status_of_suite(const Suite *suite, const Results *results, Error *error) {
    if (results->worst == VERDICT_FAIL)
        return status_of_verdict(VERDICT_FAIL);
    if (results->any_lost)
        error_set(error, ERROR_SYSTEM,
                  "a run of the suite is damaged or deleted; arena run --reuse plays it again");
    else if (!results->any_done)
        error_set(error, ERROR_SYSTEM, "no match could be finished");
    else if (results->any_test && suite->withdrawal_count > 0)
        error_set(error, ERROR_SYSTEM, "a player was withdrawn, so not every test was played");
    else
        return status_of_verdict(results->worst);
    return status_of_verdict(VERDICT_ERROR);
}

/* The status of a suite that `error` has stopped. After a fault a gate still gives its verdict and
 * its files, with that as the error of each check that it did not finish. */
static Status abandon(const Args *args, Suite *suite, const Error *error) {
    if (suite->kind != SUITE_GATE || error->kind != ERROR_SYSTEM)
        return status_of(error);
    for (size_t i = 0; i < suite->count; i++) {
        Run *run = suite->entries[i].run;
        if (run->status != RUN_DONE && !run->failure)
            str_replace(&run->failure, error->message);
    }
    Error unwritten = {ERROR_NONE, ""};
    gate_view_verdict(args, suite, &unwritten);
    if (unwritten.kind != ERROR_NONE)
        print_warning("%s", unwritten.message);
    return status_of(error);
}

Status suite_view_finish(LiveRunner *live, const Args *args, Suite *suite, Error *error) {
    if (!suite_view_play(live, args, suite, error))
        return abandon(args, suite, error);
    if (suite->kind == SUITE_GATE)
        return gate_view_verdict(args, suite, error);
    Results results = {.ranking.suite = suite,
                       .tests = memory_new(suite->count, sizeof(TestResult))};
    const bool printed = (args_has(args, "json") ? print_as_json : print_text)(
        live->runner.store, suite, &results, error);
    const Status status = printed ? status_of_suite(suite, &results, error) : status_of(error);
    ranking_free(&results.ranking);
    free(results.tests);
    return status;
}
