#include "report/sections/ranking.h"

#include "base/str.h"
#include "report/html.h"
#include "report/plot/plot.h"
#include "report/sections/html_parts.h"

enum { RANKS_UNFOLDED = 10, NAME_COLUMN_WIDTH = 180 };

/* Whether the report is about this player alone. */
static bool is_subject(const ReportData *data, const Standing *player) {
    return data->request->filter.player && report_data_is_about(data, player->name, player->spec);
}

static void add_ranks(Text *html, const ReportData *data, const ReportGame *game, size_t from,
                      size_t to) {
    html_begin_table(html, "|player|>Elo|>score");
    for (size_t i = from; i < to; i++) {
        const Standing *player = &game->standings.players[i];
        if (i > 0 && player->group != player[-1].group)
            text_add(html, "<tr><td><td colspan=3><small>No games link these players to those "
                           "above.</small>");
        text_format(html, "<tr%s><td class=rank>%zu%s<td class='name player'>",
                    is_subject(data, player) ? " class=subject" : "", player->rank,
                    player->tied ? "=" : "");
        html_part_player(html, report_data_colour(data, player->name),
                         report_data_title(game, player->name, player->fingerprint));
        text_add(html, "<td class=n>");
        html_part_estimate(html, player->is_anchor ? (Phrase){"0 (the anchor)"}
                                                   : unit_phrase_estimate(UNIT_ELO, player->elo));
        html_add(html, "<td class=n>%s\n",
                 unit_phrase(UNIT_SCORE, scoreline_score(player->record)).text);
    }
    html_end_table(html);
}

/* What a student looks for first. */
static void add_own_results(Text *html, const ReportData *data, const ReportGame *game) {
    const Standings *standings = &game->standings;
    for (size_t i = 0; i < standings->player_count; i++) {
        const Standing *player = &standings->players[i];
        if (!report_data_is_recent_subject(data, game, player))
            continue;
        text_add(html, "<dl class='facts large'>");
        const char *title = report_data_title(game, player->name, player->fingerprint);
        if (!str_equal(title, data->request->filter.player))
            html_part_fact(html, "player", title);
        html_part_fact(html, "score",
                       unit_phrase(UNIT_SCORE, scoreline_score(player->record)).text);
        html_part_record(html, player->record);
        html_part_fact(html, "rank, by its own games",
                       phrase_format("%zu%s of %zu", player->rank, player->tied ? "=" : "",
                                     standings->player_count)
                           .text);
        text_add(html, "</dl>");
    }
}

bool ranking_add(Text *html, const ReportData *data, const ReportGame *game) {
    const size_t count = game->standings.player_count;
    if (count == 0)
        return false;
    const size_t unfolded = count <= RANKS_UNFOLDED + 2 ? count : RANKS_UNFOLDED;
    bool tied = false;
    bool wide = false;
    for (size_t i = 0; i < count; i++) {
        tied |= game->standings.players[i].tied;
        wide |= lettering_width(game->standings.players[i].name, PLOT_FONT) > NAME_COLUMN_WIDTH;
    }
    html_add(html, "<div class='card%s'><h3>%s</h3>", wide ? " wide" : "", game->spec);
    add_own_results(html, data, game);
    add_ranks(html, data, game, 0, unfolded);
    if (unfolded < count) {
        text_format(html, "<details><summary class=more>The other %zu</summary>", count - unfolded);
        add_ranks(html, data, game, unfolded, count);
        text_add(html, "</details>");
    }
    text_add(html, "</div>\n");
    return tied;
}
