/* One game's ranking, and what went wrong, on cards. */
#include "base/str.h"
#include "report/html.h"
#include "report/leaderboard.h"
#include "report/plot/plot.h"
#include "report/sections/html_parts.h"
#include "report/sections/sections.h"
#include <inttypes.h>
#include <stdlib.h>

enum { RANKS_UNFOLDED = 1024, NAME_COLUMN_WIDTH = 220, TROUBLES_SHOWN = 8 };

/* Whether the report is about this player alone. */
static bool is_subject(const ReportData *data, const Standing *player) {
    return data->request->filter.player && report_data_is_about(data, player->name, player->spec);
}

/* A suite's own table has one version of each player, so it needs no titles. */
static const char *title_in(const ReportGame *game, const Standings *standings,
                            const Standing *player) {
    return game->table && standings == &game->table->standings
               ? player->name
               : report_data_title(game, player->name, player->fingerprint);
}

static void add_ranks(Text *html, const ReportData *data, const ReportGame *game,
                      const Standings *standings, size_t from, size_t to) {
    html_begin_table(html, "|player|>%s|>%s", standings->for_points ? "points a game" : "Elo",
                     standings->balanced ? "score" : "against all");
    for (size_t i = from; i < to; i++) {
        const Standing *player = &standings->players[i];
        if (i > 0 && player->group != player[-1].group)
            text_add(html, "<tr><td><td colspan=3><small>No games link these players to those "
                           "above.</small>");
        text_format(html, "<tr%s><td class=rank>%zu%s<td class='name player'>",
                    is_subject(data, player) ? " class=subject" : "", player->rank,
                    player->tied ? "=" : "");
        html_part_player(html, report_data_colour(data, player->name),
                         title_in(game, standings, player));
        text_add(html, "<td class=n>");
        html_part_estimate(html, player->is_anchor       ? (Phrase){"0 (the anchor)"}
                                 : standings->for_points ? phrase_points(player->rated_points)
                                                         : phrase_elo(player->elo));
        text_format(
            html, "<td class=n>%.1f%%\n",
            100 * (standings->balanced ? scoreline_score(player->record) : player->expected_score));
    }
    html_end_table(html);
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

bool ranking_add_card(Text *html, const ReportData *data, const ReportGame *game) {
    const Standings *standings = game->table ? &game->table->standings : &game->standings;
    if (standings->player_count == 0)
        return false;
    bool tied = false;
    bool wide = false;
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

typedef struct {
    Text rows;
    size_t count;
} Troubles;

static void add_trouble(Troubles *troubles, const ReportData *data, const char *player,
                        const char *game, const char *badge, const char *words) {
    if (troubles->count++ >= TROUBLES_SHOWN)
        return;
    text_add(&troubles->rows, "<tr><td class='name player'>");
    html_part_player(&troubles->rows, report_data_colour(data, player), player);
    char *line = str_format("%.*s", (int)strcspn(words, "\n;"), words);
    html_add(&troubles->rows, "<td class=name><span class='verdict fail'>%s</span> %s%s%s\n", badge,
             data->game_count > 1 ? game : "", data->game_count > 1 ? ": " : "", line);
    free(line);
}

static void add_faults(Troubles *troubles, const ReportData *data, const ReportGame *game) {
    const Standings *standings = game->table ? &game->table->standings : &game->standings;
    for (const Standing *player = standings->players;
         player < standings->players + standings->player_count; player++) {
        Text faults = {0};
        if (game->table)
            leaderboard_write_faults(game->table, player->name, &faults);
        else if (player->forfeits > 0)
            text_add(&faults, phrase_count(player->forfeits, "game").text);
        if (faults.length > 0 && report_data_is_about(data, player->name, player->spec))
            add_trouble(troubles, data, player->name, game->spec, "forfeits", faults.bytes);
        text_free(&faults);
    }
}

void ranking_add_troubles(Text *html, const ReportData *data) {
    Troubles troubles = {0};
    for (size_t i = 0; i < json_array_size(data->withdrawals); i++) {
        const json_t *row = json_array_get(data->withdrawals, i);
        add_trouble(&troubles, data, json_text_at(row, "player"), json_text_at(row, "game"),
                    "withdrawn", json_text_at(row, "reason"));
    }
    for (size_t i = 0; i < data->game_count; i++)
        add_faults(&troubles, data, &data->games[i]);
    if (troubles.count > 0) {
        text_format(
            html,
            "<div class='card troubles'><h3>What went wrong</h3><table>%s</table><p class=note>",
            troubles.rows.bytes);
        if (troubles.count > TROUBLES_SHOWN)
            text_format(html, "And %zu more. ", troubles.count - TROUBLES_SHOWN);
        text_add(html, "<a href='#forfeits'>The details</a></p></div>\n");
    }
    text_free(&troubles.rows);
}
