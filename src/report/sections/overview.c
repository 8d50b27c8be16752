/* The masthead, and the answers: gate verdicts, what went wrong, and rankings. */
#include "base/version.h"
#include "bench/store/suites.h"
#include "report/gate_result.h"
#include "report/leaderboard.h"
#include "report/sections/sections.h"

#include <inttypes.h>

enum { GATES_SHOWN = 3, CHECKS_UNFOLDED = 8, TROUBLES_SHOWN = 8 };
enum { RANKS_UNFOLDED = 1024, NAME_COLUMN_WIDTH = 220 };

/* ---- The masthead ---- */

static void add_title(Text *html, const ReportData *data) {
    const char *player = data->request->filter.player;
    const ReportGame *game = data->games.count == 1 ? data->games.items : NULL;
    if (player)
        html_add(html, "How %s played", player);
    else if (game && game->versions.count == 2)
        html_add(html, "%s against %s at %s", ((Version *)game->versions.items[0].value)->title,
                 ((Version *)game->versions.items[1].value)->title, game->spec);
    else if (game)
        html_add(html, "Who is stronger at %s?", game->spec);
    else
        text_add(html, data->games.count ? "Who is stronger?" : "Results");
}

static void add_masthead(Text *html, const ReportData *data) {

    html_add(html, "<p class=lead>From %s", data->request->database);
    if (*data->request->conditions)
        html_add(html, ", narrowed to %s", data->request->conditions);
    text_add(html, ", by arena " ARENA_VERSION ". Intervals are at 95% confidence.</p>");
    if (data->entries.count == 0)
        return;
    AUTO(Map) names = {0};
    const char *latest = "";
    uint64_t repeated = 0;
    vector_for (entry, &data->entries) {
        map_add(&names, entry->players[ROLE_A]->name);
        map_add(&names, entry->players[ROLE_B]->name);
        repeated += entry->repeat ? entry->games : 0;
        latest = strcmp(entry->origin.started_at, latest) > 0 ? entry->origin.started_at : latest;
    }
    text_add(html, "<dl class=facts>");
    html_part_fact(html, "games played", number_count(data->games_played - repeated).text);
    if (repeated > 0)
        html_part_fact(html, "repeats, not counted", number_count(repeated).text);
    html_part_fact(html, "matches", number_count(data->entries.count).text);
    html_part_fact(html, "players", number_count(names.count).text);
    html_part_fact(html, "latest (UTC)", phrase_format("%.10s", latest).text);
    text_add(html, "</dl>");
}

/* ---- Gates ---- */

static void add_check(Table *table, const ReportData *data, const CheckResult *check) {
    const Run *run = check->run;
    const char *names[] = {run_player_name(run, ROLE_A), run_player_name(run, ROLE_B)};
    vector_for (entry, &data->entries)
        for (Role role = ROLE_A; entry->id == run->id && role <= ROLE_B; role++)
            names[role] = entry->players[role]->title;
    gate_add_check(table, check);
    Text html = {0};
    html_part_verdict(&html, verdict_names[check->verdict]);
    table_mark_up(table_last_row(table, 0), "word", &html);
    html_add(&html, "%s<br><small>%s against %s, %s, %s%s%s</small>", check->name, names[ROLE_A],
             names[ROLE_B], run->plan.game, phrase_format("run %" PRId64, run->id).text,
             *check->note ? ": " : "", check->note);
    if (*check->caveat)
        html_add(&html, "<br><small>Note: %s.</small>", check->caveat);
    table_mark_up(table_last_row(table, 1), "name", &html);
}

/* Unfolded if it is the latest, unless it is a long list of passes. */
static void add_gate(Text *html, const ReportData *data, const Suite *gate, bool is_latest) {
    AUTO(Table) table = table_new("verdict|check|~measured|>threshold|>games");
    AUTO(CheckList) checks = check_list(gate->entries.items, gate->entries.count);
    size_t count = 0;
    size_t passed = 0;
    Verdict worst = VERDICT_PASS;
    vector_for (check, &checks) {
        if (!run_ids_include(&data->request->runs, check->run->id))
            continue;
        worst = check->verdict > worst ? check->verdict : worst;
        passed += check->verdict == VERDICT_PASS;
        count++;
        add_check(&table, data, check);
    }
    const bool unfolded = is_latest && (passed < count || count <= CHECKS_UNFOLDED);
    html_add(html, "<details class=card%s><summary><h4>Gate%s%s</h4>", unfolded ? " open" : "",
             gate->path ? " " : "", gate->path ? gate->path : "");
    html_part_verdict(html, verdict_names[worst]);
    html_add(html,
             "<span class=note>%s</span><span class=result>%s of %s passed</span></summary><div>",
             source_origin(&gate->origin).text, number_count(passed).text,
             phrase_count(count, "check").text);
    table_write_html(&table, html);
    text_add(html, "</div></details>\n");
}

/* The latest, and then as many earlier ones that did not pass. */
static bool add_gates(Text *html, const ReportData *data, Error *error) {
    AUTO_VECTOR RunIds gates = {0};
    if (!store_find_gates(data->store, &gates, error))
        return false;
    size_t wanted = 0;
    for (size_t i = gates.count; i-- > 0;) {
        if (!run_ids_include(wanted < GATES_SHOWN ? &data->suites : &data->unpassed,
                             gates.items[i]) ||
            ++wanted > 2 * (size_t)GATES_SHOWN)
            continue;
        AUTO(Suite) *gate = NULL;
        if (!store_try_gate(data->store, gates.items[i], &gate, error))
            return false;
        if (gate)
            add_gate(html, data, gate, wanted == 1);
    }
    if (wanted > 2 * (size_t)GATES_SHOWN)
        html_add(
            html,
            "<p class=lead>Before these, %s did not pass; <code>arena runs</code> lists them.</p>",
            phrase_count(wanted - 2 * (size_t)GATES_SHOWN, "other gate").text);
    return true;
}

/* ---- Rankings ---- */

/* The suite's own, if the game was last played by one. */
static const Standings *standings_of(const ReportGame *game) {
    return game->table ? &game->table->standings : &game->standings;
}

/* A suite's own table has one version of each player, so it needs no titles. */
static const char *title_in(const ReportGame *game, const Standings *standings,
                            const Standing *player) {
    return game->table && standings == &game->table->standings ? player->name
                                                               : report_data_title(game, player);
}

static void add_ranks(Text *html, const ReportData *data, const ReportGame *game,
                      const Standings *standings, size_t from, size_t to) {
    const unsigned figures = (standings->for_points ? 0 : LEADERBOARD_ELO) | LEADERBOARD_POINTS |
                             (standings->balanced ? LEADERBOARD_SCORE : LEADERBOARD_AGAINST_ALL);
    AUTO(Table) table = leaderboard_new(standings, figures);
    for (size_t i = from; i < to; i++) {
        const Standing *player = &standings->players[i];
        if (i > from && player->group != player[-1].group) {
            table_write_html(&table, html);
            text_add(html, "<p class=note>No games link these players to those above.</p>");
        }
        leaderboard_add(&table, standings, figures, player);
        TableCell *name = table_last_row(&table, 1);
        html_cell_player(name, report_data_colour(data, player->name),
                         title_in(game, standings, player));
        if (data->request->filter.player && report_data_is_about(data, player->name, player->spec))
            name->style = "name player subject";
    }
    table_write_html(&table, html);
}

static void add_table(Text *html, const ReportData *data, const ReportGame *game,
                      const Standings *standings) {
    const size_t count = standings->player_count;
    add_ranks(html, data, game, standings, 0, count < RANKS_UNFOLDED ? count : RANKS_UNFOLDED);
    if (count > RANKS_UNFOLDED) {
        text_format(html, "<details><summary class=more>The other %zu</summary>",
                    count - RANKS_UNFOLDED);
        add_ranks(html, data, game, standings, RANKS_UNFOLDED, count);
        text_add(html, "</details>");
    }
    AUTO(Strings) remarks = leaderboard_remarks(standings);
    vector_for (remark, &remarks)
        html_add(html, "<p class=note>%s</p>", *remark);
    if (!standings->balanced)
        text_add(html, "<p class=note>They did not all meet equally often, so “against all” is the "
                       "score that their ratings predict in a round robin.</p>");
}

/* What a student looks for first. */
static void add_own_results(Text *html, const ReportData *data, const ReportGame *game,
                            const Standings *standings) {
    for (size_t i = 0; i < standings->player_count; i++) {
        const Standing *player = &standings->players[i];
        if (!report_data_is_recent_subject(data, game, player))
            continue;
        text_add(html, "<dl class='facts large'>");
        const char *title = title_in(game, standings, player);
        if (!str_equal(title, data->request->filter.player))
            html_part_fact(html, "player", title);
        html_part_standing(html, standings, player,
                           game->table ? "rank" : "rank, by its own games");
        text_add(html, "</dl>");
    }
}

static void add_suite_note(Text *html, const ReportData *data, const ReportGame *game) {
    const Ranking *ranking = game->ranking;
    text_format(html, "<p class=note>The result of suite %" PRId64 "%s.</p>", ranking->suite->id,
                ranking->unfinished ? ", which is unfinished" : "");
    if (!game->pools_more || data->request->filter.player)
        return;
    html_add(html, "<details><summary class=more>All the matches on this page pooled, with each "
                   "version of a player apart</summary>");
    add_table(html, data, game, &game->standings);
    text_add(html, "</details>");
}

/* Returns whether it has a tie. */
static bool add_ranking(Text *html, const ReportData *data, const ReportGame *game) {
    const Standings *standings = standings_of(game);
    if (standings->player_count == 0)
        return false;
    bool tied = false;
    bool wide = standings->has_points && !standings->for_points; /* it has two ratings */
    for (size_t i = 0; i < standings->player_count; i++) {
        tied |= standings->players[i].tied;
        wide |= lettering_width(standings->players[i].name, PLOT_FONT) > NAME_COLUMN_WIDTH;
    }
    html_add(html, "<div class='card%s'><h3>%s</h3>", wide ? " wide" : "", game->spec);
    add_own_results(html, data, game, standings);
    add_table(html, data, game, standings);
    if (game->table)
        add_suite_note(html, data, game);
    text_add(html, "</div>\n");
    return tied;
}

/* ---- What went wrong ---- */

typedef struct {
    Table table;
    size_t count;
} Troubles;

static void add_trouble(Troubles *troubles, const ReportData *data, const char *player,
                        const char *title, const char *game, const char *badge, const char *words) {
    if (troubles->count++ >= TROUBLES_SHOWN)
        return;
    html_cell_player(table_cell(&troubles->table, "%s", title), report_data_colour(data, player),
                     title);
    Text html = {0};
    html_add(&html, "<span class='verdict fail'>%s</span> %s%s%s", badge,
             data->games.count > 1 ? game : "", data->games.count > 1 ? ": " : "", words);
    table_mark_up(table_cell(&troubles->table, "%s", words), "name", &html);
}

/* So that an old fault is not taken for today's. */
static void write_latest_fault(const ReportData *data, const Version *version, Text *words) {
    const ReportRun *latest = NULL;
    vector_for (entry, &data->entries)
        for (Role role = ROLE_A; role <= ROLE_B; role++)
            latest = entry->players[role] == version && entry->faults[role] > 0 ? entry : latest;
    if (latest)
        text_format(words, "; last in run %" PRId64 ", %s", latest->id,
                    source_origin(&latest->origin).text);
}

static void add_faults(Troubles *troubles, const ReportData *data, const ReportGame *game) {
    const Standings *standings = standings_of(game);
    for (size_t i = 0; i < standings->player_count; i++) {
        const Standing *player = &standings->players[i];
        if (player->faults[0] == 0 || !report_data_is_about(data, player->name, player->spec))
            continue;
        AUTO(Text) words = {0};
        text_format(&words, "forfeited %s", phrase_count(player->faults[0], "game").text);
        if (game->table) {
            text_add(&words, " (");
            leaderboard_write_faults(game->table, player->name, &words);
            text_add(&words, ")");
        }
        text_add(&words, leaderboard_sound_score(player).text);
        if (!game->table)
            write_latest_fault(data, report_data_version(game, player->name, player->fingerprint),
                               &words);
        add_trouble(troubles, data, player->name, title_in(game, standings, player), game->spec,
                    "forfeits", words.bytes);
    }
}

static void add_troubles(Text *html, const ReportData *data) {
    Troubles troubles = {.table = table_new("|")};
    vector_for (each, &data->withdrawals) {
        AUTO_FREE char *brief = str_format("%.*s", (int)strcspn(each->reason, "\n;"), each->reason);
        add_trouble(&troubles, data, each->player, each->player, each->game, "withdrawn", brief);
    }
    vector_for (game, &data->games)
        add_faults(&troubles, data, game);
    if (troubles.count > 0) {
        text_add(html, "<div class='card troubles'><h3>What went wrong</h3>");
        table_write_html(&troubles.table, html);
        text_add(html, "<p class=note>");
        if (troubles.count > TROUBLES_SHOWN)
            text_format(html, "And %zu more. ", troubles.count - TROUBLES_SHOWN);
        text_add(html, "<a href='#forfeits'>The details</a></p></div>\n");
    }
    table_free(&troubles.table);
}

bool overview_section(Page *page, const ReportData *data, Error *error) {
    add_title(&page->title, data);
    add_masthead(&page->masthead, data);
    AUTO(Text) gates = {0};
    AUTO(Text) cards = {0};
    if (!add_gates(&gates, data, error))
        return false;
    add_troubles(&cards, data);
    bool tied = false;
    vector_for (game, &data->games)
        tied |= add_ranking(&cards, data, game);
    AUTO_FREE char *introduction = str_format(
        "A player's score counts its wins and half its draws; a lead of 100 Elo means a score of "
        "64%%.%s",
        tied ? " An = marks ranks that the games cannot tell apart." : "");
    const Part section = page_open_section(page, "answers", "At a glance", introduction);
    text_add(&page->body, text_string(&gates));
    if (cards.length > 0)
        text_format(&page->body, "<div class=cards>%s</div>", text_string(&cards));
    page_close(page, section);
    return true;
}
