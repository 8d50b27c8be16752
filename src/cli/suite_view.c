#include "cli/suite_view.h"

#include "base/number.h"
#include "base/str.h"
#include "bench/phrases.h"
#include "bench/suite/play.h"
#include "cli/cross_table.h"
#include "cli/gate_view.h"
#include "cli/output.h"
#include "cli/table.h"

static bool apply_flags(const void *args, MatchSpec *spec, Error *error) {
    return playing_read_settings(args, spec, error);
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

static void print_withdrawals(const Suite *suite) {
    for (size_t i = 0; i < suite->withdrawal_count; i++)
        output_styled(STYLE_BAD, "Withdrawn from %s: %s: %s", suite->withdrawals[i].game,
                      suite->withdrawals[i].player, suite->withdrawals[i].reason);
}

static json_t *planned_json(const SuiteEntry *entry) {
    const Run *run = entry->run;
    return json_pack("{so so so so so sb}", "name", json_from_text(entry->name), "game",
                     json_from_text(run->spec.game), "a",
                     json_from_text(run_player_name(run, ROLE_A)), "b",
                     json_from_text(run_player_name(run, ROLE_B)), "n",
                     json_from_count(run->spec.games), "reused", entry->reused);
}

void suite_view_plan(const Args *args, const Suite *suite) {
    if (args_has(args, "json")) {
        json_t *runs = json_array();
        for (size_t i = 0; i < suite->count; i++)
            json_array_append_new(runs, planned_json(&suite->entries[i]));
        output_json(json_pack("{so so}", "runs", runs, "withdrawn", withdrawals_json(suite)));
        return;
    }
    Table table = table_new("lllrl", "");
    table_heading(&table, "game|A|B|games|");
    size_t to_play = 0;
    for (const SuiteEntry *entry = suite->entries; entry < suite->entries + suite->count; entry++) {
        const MatchSpec *spec = &entry->run->spec;
        table_cell(&table, "%s", spec->game);
        table_cell(&table, "%s", run_player_name(entry->run, ROLE_A));
        table_cell(&table, "%s", run_player_name(entry->run, ROLE_B));
        table_cell(&table, "%s%s", spec->test.active ? "up to " : "",
                   number_count(spec->games).text);
        table_cell(&table, "%s", entry->reused ? "already played" : "");
        to_play += !entry->reused;
    }
    table_print(&table);
    print_withdrawals(suite);
    output_line("%zu %s would be played.", to_play, to_play == 1 ? "match" : "matches");
}

typedef struct {
    Playing *playing;
    const Args *args;
} View;

static void before_run(void *context, const Suite *suite, size_t index) {
    Progress *progress = &((View *)context)->playing->progress;
    snprintf(progress->title, sizeof progress->title, "%zu/%zu ", index + 1, suite->count);
}

/* How far the suite has come is progress, so it goes to stderr. */
static void report_match(const Suite *suite, size_t index) {
    const SuiteEntry *entry = &suite->entries[index];
    const Run *run = entry->run;
    const uint64_t forfeits = tally_forfeits(&run->tally);
    Text line = {0};
    text_format(&line, "%zu/%zu %s: %s against %s: ", index + 1, suite->count, run->spec.game,
                run_player_name(run, ROLE_A), run_player_name(run, ROLE_B));
    if (run->status == RUN_WITHDRAWN)
        text_format(&line, "%s is withdrawn", run_player_name(run, run->culprit));
    else
        text_format(&line, "%s in %s games%s", phrase_score(tally_score(&run->tally)).text,
                    number_count(run->tally.games).text, entry->reused ? ", played before" : "");
    if (forfeits > 0)
        text_format(&line, ", %s forfeited", number_count(forfeits).text);
    output_note("%s", line.bytes);
    text_free(&line);
}

static void after_run(void *context, const Suite *suite, size_t index) {
    const View *view = context;
    progress_clear(&view->playing->progress);
    if (suite->kind == SUITE_GATE && !args_has(view->args, "json"))
        gate_view_check(view->playing->runner.store, suite, index);
    else if (suite->kind == SUITE_MATCHES && !args_has(view->args, "quiet"))
        report_match(suite, index);
}

bool suite_view_play(Playing *playing, const Args *args, Suite *suite, Error *error) {
    View view = {playing, args};
    const bool ok =
        suite_play(&playing->runner, suite, &(SuiteListener){before_run, after_run, &view}, error);
    progress_clear(&playing->progress);
    return ok;
}

/* Prints the table of the game of entry `first`, or adds it to `tables`; unless an earlier entry
 * has the same game. */
static void show_game(const Suite *suite, size_t first, json_t *tables) {
    const char *game = suite->entries[first].run->spec.game;
    Standings standings = {0};
    for (size_t i = 0; i < suite->count; i++) {
        const Run *run = suite->entries[i].run;
        if (str_equal(run->spec.game, game) && i < first)
            return;
        if (str_equal(run->spec.game, game) && !suite_withdrawal_of(suite, run))
            standings_add(&standings, run);
    }
    standings_rate(&standings);
    if (standings.player_count > 0 && tables) {
        json_array_append_new(tables, cross_table_json(game, &standings));
    } else if (standings.player_count > 0) {
        putchar('\n');
        cross_table_print(game, &standings);
    }
    standings_free(&standings);
}

static void print_results(const Args *args, const Suite *suite) {
    json_t *tables = args_has(args, "json") ? json_array() : NULL;
    for (size_t i = 0; i < suite->count; i++)
        show_game(suite, i, tables);
    json_t *runs = tables ? json_array() : NULL;
    for (const SuiteEntry *entry = suite->entries; entry < suite->entries + suite->count; entry++) {
        if (runs) {
            json_t *run = run_summary_json(entry->run);
            json_put(run, "reused", json_boolean(entry->reused));
            json_array_append_new(runs, run);
        } else if (entry->run->test.verdict != VERDICT_NONE) {
            output_line("SPRT %s: %s", verdict_names[entry->run->test.verdict], entry->name);
        }
    }
    if (runs)
        output_json(json_pack("{so so so so}", "suite", json_integer(suite->id), "runs", runs,
                              "tables", tables, "withdrawn", withdrawals_json(suite)));
    else
        print_withdrawals(suite);
}

/* As in a gate: a failed test outweighs one that could not be played, and that an undecided one. */
static Status status_of_suite(const Suite *suite, Error *error) {
    bool verdicts[COUNT_OF(verdict_names)] = {false};
    bool any_done = false;
    bool any_test = false;
    for (size_t i = 0; i < suite->count; i++) {
        const Run *run = suite->entries[i].run;
        verdicts[run->test.verdict] = true;
        any_done |= run->status == RUN_DONE;
        any_test |= run->spec.test.active;
    }
    if (verdicts[VERDICT_FAIL])
        return STATUS_FAILED;
    if (any_done && !(any_test && suite->withdrawal_count > 0))
        return verdicts[VERDICT_UNDECIDED] ? STATUS_UNDECIDED : STATUS_DONE;
    error_set(error, ERROR_SYSTEM,
              any_done ? "a player was withdrawn, so not every test was played"
                       : "no match could be finished");
    return STATUS_FAULT;
}

Status suite_view_finish(Playing *playing, const Args *args, Suite *suite, Error *error) {
    if (!suite_view_play(playing, args, suite, error))
        return status_of(error);
    if (suite->kind == SUITE_GATE)
        return gate_view_verdict(args, suite, error);
    print_results(args, suite);
    return status_of_suite(suite, error);
}
