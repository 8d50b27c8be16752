/* The masthead, and the answers: gate verdicts, what went wrong, and rankings. */
#include "base/str.h"
#include "base/version.h"
#include "bench/store/suites.h"
#include "bench/suite/check.h"
#include "report/sections/html_parts.h"
#include "report/sections/sections.h"
#include "report/selection.h"

enum { GATES_SHOWN = 3, CHECKS_UNFOLDED = 8 };

static void add_title(Text *html, const ReportData *data) {
    const char *player = data->request->filter.player;
    const ReportGame *game = data->game_count == 1 ? data->games : NULL;
    if (player)
        html_add(html, "How %s played", player);
    else if (game && game->version_count == 2)
        html_add(html, "%s against %s at %s", game->versions[0].title, game->versions[1].title,
                 game->spec);
    else if (game)
        html_add(html, "Who is stronger at %s?", game->spec);
    else
        text_add(html, data->game_count ? "Who is stronger?" : "Results");
}

static void add_masthead(Text *html, const ReportData *data) {
    Text conditions = {0};
    selection_describe(data->request, &conditions);
    html_add(html, "<p class=lead>From %s", data->request->database);
    if (conditions.length > 0)
        html_add(html, ", narrowed to %s", text_string(&conditions));
    text_free(&conditions);
    text_add(html, ", by arena " ARENA_VERSION ". Intervals are at 95% confidence.</p>");
    if (data->entry_count == 0)
        return;
    json_t *names = json_object();
    const char *latest = "";
    uint64_t repeated = 0;
    for (size_t i = 0; i < data->entry_count; i++) {
        const ReportRun *entry = &data->entries[i];
        json_put(names, entry->players[ROLE_A].name, json_null());
        json_put(names, entry->players[ROLE_B].name, json_null());
        repeated += entry->repeat ? entry->games : 0;
        latest = strcmp(entry->origin.started_at, latest) > 0 ? entry->origin.started_at : latest;
    }
    text_add(html, "<dl class=facts>");
    html_part_fact(html, "games played", number_count(data->games_played - repeated).text);
    if (repeated > 0)
        html_part_fact(html, "repeats, not counted", number_count(repeated).text);
    html_part_fact(html, "matches", number_count(data->entry_count).text);
    html_part_fact(html, "players", number_count(json_object_size(names)).text);
    html_part_fact(html, "latest (UTC)", phrase_format("%.10s", latest).text);
    text_add(html, "</dl>");
    json_decref(names);
}

static void add_check(Text *html, const CheckResult *result) {
    text_add(html, "<tr><td>");
    html_part_verdict(html, verdict_names[result->verdict]);
    html_add(html, "<td class=name>%s<br><small>%s against %s, %s%s%s</small>", result->name,
             run_player_name(result->run, ROLE_A), run_player_name(result->run, ROLE_B),
             result->run->spec.game, result->note[0] ? ": " : "", result->note);
    if (result->caveat[0])
        html_add(html, "<br><small>Note: %s.</small>", result->caveat);
    text_add(html, "<td class=n>");
    html_part_estimate(html, check_measure(result));
    html_add(html, "<td class=n>%s<td class=n>%s\n", check_threshold(result).text,
             number_count(result->games).text);
}

/* Unfolded if it is the latest, unless it is a long list of passes. */
static void add_gate(Text *html, const ReportData *data, const Suite *gate, bool is_latest) {
    Text rows = {0};
    size_t count = 0;
    size_t passed = 0;
    Verdict worst = VERDICT_PASS;
    CheckList checks = check_list(gate->entries, gate->count);
    for (const CheckResult *check = checks.items; check < checks.items + checks.count; check++) {
        if (!run_ids_include(&data->runs, check->run->id))
            continue;
        const Verdict verdict = check->verdict;
        worst = verdict > worst ? verdict : worst;
        passed += verdict == VERDICT_PASS;
        count++;
        add_check(&rows, check);
    }
    check_list_free(&checks);
    const bool unfolded = is_latest && (passed < count || count <= CHECKS_UNFOLDED);
    html_add(html, "<details class=card%s><summary><h4>Gate%s%s</h4>", unfolded ? " open" : "",
             gate->path ? " " : "", gate->path ? gate->path : "");
    html_part_verdict(html, verdict_names[worst]);
    html_add(html, "<span class=note>%s%s%s</span>", name_time(gate->origin.started_at).text,
             gate->origin.commit[0] ? ", commit " : "",
             name_commit(gate->origin.commit, gate->origin.dirty).text);
    html_add(html, "<span class=result>%s of %s passed</span></summary><div>",
             number_count(passed).text, phrase_count(count, "check").text);
    html_begin_table(html, "verdict|check|>measured|>threshold|>games");
    text_add(html, text_string(&rows));
    html_end_table(html);
    text_add(html, "</div></details>\n");
    text_free(&rows);
}

static bool add_gates(Text *html, const ReportData *data, Error *error) {
    RunIds gates = {0};
    bool ok = store_find_gates(data->store, &gates, error);
    for (size_t i = gates.count, shown = 0; ok && shown < GATES_SHOWN && i-- > 0;) {
        if (!run_ids_include(&data->suites, gates.ids[i]))
            continue;
        Suite *gate = NULL;
        ok = store_try_gate(data->store, gates.ids[i], &gate, error);
        if (gate)
            add_gate(html, data, gate, shown++ == 0);
        suite_free(gate);
    }
    free(gates.ids);
    return ok;
}

bool overview_section(Page *page, const ReportData *data, Error *error) {
    add_title(&page->title, data);
    add_masthead(&page->masthead, data);
    Text gates = {0};
    Text cards = {0};
    const bool ok = add_gates(&gates, data, error);
    ranking_add_troubles(&cards, data);
    bool tied = false;
    for (size_t i = 0; i < data->game_count; i++)
        tied |= ranking_add_card(&cards, data, &data->games[i]);
    char *introduction = str_format(
        "A player's score counts its wins and half its draws; a lead of 100 Elo means a score of "
        "64%%.%s",
        tied ? " An = marks ranks that the games cannot tell apart." : "");
    const Part section = page_open_section(page, "answers", "At a glance", introduction);
    text_add(&page->body, text_string(&gates));
    if (cards.length > 0)
        text_format(&page->body, "<div class=cards>%s</div>", text_string(&cards));
    page_close(page, section);
    free(introduction);
    text_free(&gates);
    text_free(&cards);
    return ok;
}
