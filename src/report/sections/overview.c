/* The masthead, and the answers: gate verdicts, what went wrong, who is stronger, and rankings. */
#include "base/version.h"
#include "bench/store/suites.h"
#include "report/gate_result.h"
#include "report/leaderboard.h"
#include "report/overall.h"
#include "report/sections/sections.h"

#include <inttypes.h>

enum { GATES_SHOWN = 3, CHECKS_UNFOLDED = 8, TROUBLES_SHOWN = 8, NAME_COLUMN_WIDTH = 220 };

/* ---- The masthead ---- */

static void add_title(Text *html, const ReportData *data, const Overall *overall) {
    if (data->request->filter.player)
        html_add(html, "How %s played", data->request->filter.player);
    else if (overall->duel[ROLE_A])
        html_add(html, "%s against %s", overall->duel[ROLE_A], overall->duel[ROLE_B]);
    else
        text_add(html, "Results");
    if (data->games.count == 1)
        html_add(html, " at %s", data->games.items->spec);
    else if (data->games.count > 1)
        html_add(html, " in %zu games", data->games.count);
}

static void add_masthead(Text *html, const ReportData *data) {
    const char *conditions = data->request->conditions;
    const char *latest = "";
    uint64_t repeats = 0;
    vector_for (entry, &data->entries) {
        repeats += entry->repeat ? entry->games : 0;
        latest = strcmp(latest, entry->origin.started_at) > 0 ? latest : entry->origin.started_at;
    }
    text_add(html, "<p class=note>");
    if (data->entries.count > 0)
        html_add(html, "%s played in %s, up to %s (UTC). ",
                 phrase_count(data->games_played - repeats, "game").text,
                 phrase_count(data->entries.count, "match").text,
                 phrase_format("%.10s", latest).text);
    if (repeats > 0)
        html_add(html, "Repeats, which are not counted: %s. ", number_count(repeats).text);
    html_add(html, "From %s%s%s, by arena " ARENA_VERSION ". Intervals are at 95%% confidence.</p>",
             data->request->database, *conditions ? ", narrowed to " : "", conditions);
}

/* ---- Gates ---- */

static void add_check(Table *table, const ReportData *data, const CheckResult *check) {
    const Run *run = check->run;
    const ReportRun *entry = report_data_run(data, run->id); /* if it has games */
    const char *names[2];
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        names[role] = entry ? entry->players[role]->title : run_player_name(run, role);
    gate_add_check(table, check);
    Text html = {0};
    html_verdict(&html, verdict_names[check->verdict]);
    table_mark_up(table_last_row(table, 0), "word", &html);
    html_add(&html, "%s<br><small>%s against %s, %s, run %" PRId64 "%s%s</small>", check->name,
             names[ROLE_A], names[ROLE_B], run->plan.game, run->id, *check->note ? ": " : "",
             check->note);
    if (*check->caveat)
        html_add(&html, "<br><small>Note: %s.</small>", check->caveat);
    table_mark_up(table_last_row(table, 1), "name", &html);
}

/* Returns the verdict of its chosen runs. It is unfolded if it is the latest, unless it is a long
 * list of passes. */
static Verdict add_gate(Text *html, const ReportData *data, const Suite *gate, bool is_latest) {
    AUTO_VECTOR VECTOR(SuiteEntry) chosen = {0};
    vector_for (entry, &gate->entries)
        vector_for (id, &data->request->runs)
            if (*id == entry->run->id)
                vector_add(&chosen, *entry);
    AUTO(CheckList) checks = check_list(chosen.items, chosen.count);
    AUTO(Table) table = table_new("verdict|check|~measured|>threshold|>games");
    vector_for (check, &checks)
        add_check(&table, data, check);
    const bool unfolded =
        is_latest && (checks.passed < checks.count || checks.count <= CHECKS_UNFOLDED);
    html_add(html, "<details class=card%s><summary><h4>Gate%s%s</h4>", unfolded ? " open" : "",
             gate->path ? " " : "", gate->path ? gate->path : "");
    html_verdict(html, verdict_names[checks.worst]);
    html_add(
        html, "<span class=note>%s</span><span class=result>%zu of %s passed</span></summary><div>",
        source_origin(&gate->origin).text, checks.passed, phrase_count(checks.count, "check").text);
    table_write_html(&table, html);
    text_add(html, "</div></details>\n");
    return checks.worst;
}

/* The latest, and then as many earlier ones that did not pass. If the page's latest run is a
 * gate's, they are its `answer`. */
static bool add_gates(Text *html, Text *answer, const ReportData *data, Error *error) {
    AUTO_VECTOR RunIds gates = {0};
    if (!store_find_gates(data->store, &gates, error))
        return false;
    size_t count = 0;
    size_t wanted = 0;
    size_t unpassed = 0; /* before the latest */
    for (size_t i = gates.count; i-- > 0;) {
        const bool *is_unpassed =
            map_find(&data->suites, number_hex((uint64_t)gates.items[i]).text);
        if (!is_unpassed)
            continue;
        unpassed += count++ > 0 && *is_unpassed;
        if ((count > GATES_SHOWN && !*is_unpassed) || ++wanted > 2 * (size_t)GATES_SHOWN)
            continue;
        AUTO(Suite) *gate = NULL;
        if (!store_try_gate(data->store, gates.items[i], &gate, error))
            return false;
        const Verdict verdict = gate ? add_gate(html, data, gate, count == 1) : VERDICT_NONE;
        if (gate && count == 1 &&
            (data->entries.count == 0 || vector_last(&data->entries)->suite == gate->id))
            html_add(answer, "<p class='answer %s'>The latest gate %s.", verdict_names[verdict],
                     verdict_outcomes[verdict]);
    }
    if (wanted > 2 * (size_t)GATES_SHOWN)
        html_note(html, "Before these, %s did not pass; <code>arena runs</code> lists them.",
                  phrase_count(wanted - 2 * (size_t)GATES_SHOWN, "other gate").text);
    if (answer->length > 0 && count > 1)
        html_add(answer, " Of the %zu before it, %s did not pass.", count - 1,
                 unpassed ? number_count(unpassed).text : "none");
    return true;
}

/* ---- What went wrong ---- */

static void add_trouble(Table *table, const ReportData *data, const char *player, const char *title,
                        const char *game, const char *badge, const char *words) {
    table_cells(table, title, words);
    html_cell_player(table_last_row(table, 0), report_data_colour(data, player), title);
    Text html = {0};
    html_add(&html, "<span class='verdict fail'>%s</span> %s%s%s", badge,
             data->games.count > 1 ? game : "", data->games.count > 1 ? ": " : "", words);
    table_mark_up(table_last_row(table, 1), "name", &html);
}

/* Outside a suite it says when, so that an old fault is not taken for today's. */
static void add_faults(Table *table, const ReportData *data, const ReportGame *game,
                       const Standing *player) {
    AUTO(Text) words = {0};
    leaderboard_write_faults(player, &words);
    int64_t latest = 0;
    for (Cause cause = 0; !game->ranking && cause <= CAUSE_OUT_OF_TIME; cause++)
        if (player->version->faults[cause].count > 0 && player->version->faults[cause].run > latest)
            latest = player->version->faults[cause].run;
    if (latest)
        text_add_clause(&words, "last in %s", source_run(data, latest).text);
    add_trouble(table, data, player->version->name, player->version->title, game->spec, "forfeits",
                words.bytes);
}

static void add_troubles(Text *html, const ReportData *data) {
    AUTO(Table) table = table_new("|");
    size_t count = 0;
    vector_for (each, &data->withdrawals) {
        AUTO_FREE char *brief = str_format("%.*s", (int)strcspn(each->reason, "\n;"), each->reason);
        if (count++ < TROUBLES_SHOWN)
            add_trouble(&table, data, each->player, each->player, each->game, "withdrawn", brief);
    }
    vector_for (game, &data->games)
        vector_for (player, &game->ranked->players)
            if (player->faults[0] > 0 && report_data_is_about(data, player->version) &&
                count++ < TROUBLES_SHOWN)
                add_faults(&table, data, game, player);
    if (count == 0)
        return;
    text_add(html, "<div class='card troubles'><h3>What went wrong</h3>");
    table_write_html(&table, html);
    html_note(html, "%s<a href='#forfeits'>The details</a>",
              count > TROUBLES_SHOWN ? phrase_format("And %zu more. ", count - TROUBLES_SHOWN).text
                                     : "");
    text_add(html, "</div>\n");
}

/* ---- Who is stronger ---- */

static Plot plot_duel(const ReportData *data, const Overall *overall) {
    const char *const *names = overall->duel;
    AUTO_FREE char *subtitle =
        str_format("%s against %s, at 95%% confidence", names[ROLE_A], names[ROLE_B]);
    const Axis axis = {.label = "score (wins and half of draws)", .unit = UNIT_SCORE};
    Rows rows = {{{"win-rate"}, "Win rate", subtitle}, "game", .axis = axis};
    vector_for (game, &overall->games)
        rows_add(&rows, report_data_colour(data, names[ROLE_A]), game->duel.evidence.score, "%s",
                 game->standings->game);
    return rows_plot(&rows);
}

static Plot plot_grid(const Overall *overall, Unit unit) {
    static const Heading headings[] = {
        {{"by-game-scores"}, "Each strategy in each game", "its score in % against all the others"},
        {{"by-game-times"}, "Time in each game", "to list a position's moves, and for each move"}};
    Grid grid = overall_grid(overall, unit);
    grid.heading = headings[unit != UNIT_SCORE];
    return grid_plot(&grid);
}

static void add_by_game(Page *page, const ReportData *data, const Overall *overall) {
    const bool spans_games = overall->games.count > 1;
    AUTO(Text) source = source_of_game(data, NULL);
    if (overall->duel[ROLE_A])
        page_add_figure(page, plot_duel(data, overall), &source);
    else if (spans_games)
        page_add_figure(page, plot_grid(overall, UNIT_SCORE), &source);
    if (spans_games)
        page_add_figure(page, plot_grid(overall, UNIT_NANOSECONDS), &source);
    if (spans_games && overall->duel[ROLE_A]) {
        AUTO(Table) table = overall_duel_table(overall);
        table_write_html(&table, &page->body);
    }
}

/* ---- Rankings ---- */

static void add_ranks(Text *html, const ReportData *data, const Standings *standings) {
    const unsigned figures = (standings->for_points ? 0 : LEADERBOARD_ELO) | LEADERBOARD_POINTS |
                             (standings->balanced ? LEADERBOARD_SCORE : LEADERBOARD_AGAINST_ALL);
    AUTO(Table) table = leaderboard_new(standings, figures);
    vector_for (player, &standings->players) {
        const Version *version = player->version;
        leaderboard_add(&table, standings, figures, player);
        html_cell_player(table_last_row(&table, 1), report_data_colour(data, version->name),
                         version->title);
        if (data->request->filter.player && report_data_is_about(data, version))
            table_last_row(&table, 1)->style = "name player subject";
    }
    table_write_html(&table, html);
    AUTO(Table) remarks = leaderboard_remarks(standings);
    vector_for (remark, &remarks.cells)
        html_note(html, "%s", remark->text);
}

static void add_ranking(Text *html, const ReportData *data, const ReportGame *game) {
    const Standings *standings = game->ranked;
    const char *subject = data->request->filter.player;
    bool wide = standings->has_points && !standings->for_points; /* it has two ratings */
    vector_for (player, &standings->players)
        wide |= lettering_width(player->version->name, PLOT_FONT) > NAME_COLUMN_WIDTH;
    html_add(html, "<div class='card%s'><h3>%s</h3>", wide ? " wide" : "", game->spec);
    vector_for (player, &standings->players) {
        const char *title = player->version->title;
        if (!subject || !report_data_is_about(data, player->version) ||
            player->version->later >= REPORT_VERSIONS_SHOWN)
            continue;
        if (!str_equal(title, subject))
            html_add(html, "<h4>%s</h4>", title);
        leaderboard_write_player(html, standings, player,
                                 game->ranking ? "rank" : "rank, by its own games");
    }
    add_ranks(html, data, standings);
    if (game->ranking)
        html_note(html, "The result of suite %" PRId64 "%s.", game->ranking->suite->id,
                  game->ranking->unfinished ? ", which is unfinished" : "");
    if (game->pooled != standings && !subject) {
        text_add(html,
                 "<details><summary class=more>All the matches on this page pooled, with each "
                 "version of a player apart</summary>");
        add_ranks(html, data, game->pooled);
        text_add(html, "</details>");
    }
    text_add(html, "</div>\n");
}

bool overview_section(Page *page, const ReportData *data, Error *error) {
    AUTO(Overall) overall = {0};
    vector_for (game, &data->games)
        overall_add(&overall, game->ranked);
    overall_settle(&overall);
    Text *html = &page->body;
    AUTO(Text) gates = {0};
    if (!add_gates(&gates, &page->masthead, data, error))
        return false;
    const bool gates_lead = page->masthead.length > 0;
    if (overall.games.count > 0 && !gates_lead)
        html_add(&page->masthead, "<p class=answer>%s", overall.sentence.bytes);
    add_title(&page->title, data, &overall);
    add_masthead(&page->masthead, data);
    page_section(page, "answers", "At a glance", "");
    text_add(html, gates_lead ? text_string(&gates) : "");
    if (data->games.count + data->withdrawals.count == 0)
        return true;
    text_add(html, "<div class=cards>");
    page_group(page, (Phrase){"by-game"}, NULL);
    add_by_game(page, data, &overall);
    if (data->games.count == 1)
        strength_add_series(page, data, data->games.items);
    page_close(page, 1);
    add_troubles(html, data);
    vector_for (game, &data->games)
        if (game->ranked->players.count > 0 &&
            (overall.games.count == 1 || !overall.duel[ROLE_A] || game->pooled != game->ranked))
            add_ranking(html, data, game);
    text_format(html, "</div>%s", gates_lead ? "" : text_string(&gates));
    html_note(html,
              "A player's score counts its wins and half its draws; a lead of 100 Elo means a "
              "score of 64%%. An = marks ranks that the games cannot tell apart.");
    return true;
}
