/* For each game, the rating ladder and the score of every pairing. */
#include "report/plot/charts.h"
#include "report/sections/sections.h"

enum { HEAT_MAP_SIZE_MAX = 60, LADDER_SIZE_MAX = 200, LADDER_NAME_WIDTH = 210 };

/* Each half of a bar is half the doubt in the lead over that neighbour, so two bars overlap just
 * where the games leave their order open. The distance to the anchor says nothing of that. */
static Estimate bar_of(const Standing *player, double rating, bool is_first) {
    const Estimate below = player->lead;
    const Estimate above = is_first ? (Estimate){NAN, NAN, NAN} : player[-1].lead;
    const double down = (below.value - fmin(below.low, below.value)) / 2;
    const double up = (above.value - fmin(above.low, above.value)) / 2;
    return (Estimate){rating, rating - (isnan(down) ? up : down), rating + (isnan(up) ? down : up)};
}

static Plot plot_ladder(const ReportData *data, const ReportGame *game,
                        const Standings *standings) {
    const bool split = standings->players[standings->player_count - 1].group > 0;
    size_t anchor = 0;
    while (!standings->players[anchor].is_anchor)
        anchor++;
    AUTO_FREE char *subtitle = str_format(
        "%s; %s is 0. Where neighbours' bars overlap, their order is not certain%s", game->spec,
        split ? "one player in each group" : report_data_title(game, &standings->players[anchor]),
        standings->player_count > LADDER_SIZE_MAX ? "; the best players only" : "");
    const Phrase file = phrase_format("%s-ratings", game->key.text);
    Rows rows = {
        .heading = {file.text, "Ratings", subtitle},
        .subject = "player",
        .axis = standings->for_points ? (Axis){.label = "points a game", .unit = UNIT_SIGNED}
                                      : (Axis){.label = "rating (Elo)", .unit = UNIT_ELO},
        .name_width = LADDER_NAME_WIDTH,
    };
    for (size_t i = 0; i < standings->player_count && i < LADDER_SIZE_MAX; i++) {
        const Standing *player = &standings->players[i];
        if (split && (i == 0 || player->group != player[-1].group))
            rows_add_caption(&rows, "group %zu", player->group + 1);
        const Estimate rating = standings_rating(standings, player);
        rows_add_with_bar(&rows, report_data_colour(data, player->name), rating,
                          bar_of(player, rating.value, i == 0),
                          report_data_title(game, &standings->players[i]));
    }
    return rows_plot(&rows);
}

static Plot plot_pairings(const ReportGame *game) {
    const size_t players = game->standings.player_count;
    const size_t size = players < HEAT_MAP_SIZE_MAX ? players : HEAT_MAP_SIZE_MAX;
    const char *names[HEAT_MAP_SIZE_MAX];
    AUTO_FREE HeatCell *cells = memory_new(size * size, sizeof *cells);
    size_t count = 0;
    for (size_t row = 0; row < size; row++) {
        names[row] = report_data_title(game, &game->standings.players[row]);
        for (size_t column = 0; column < size; column++) {
            const Pairing pairing = standings_pairing(&game->standings, row, column);
            if (pairing.games > 0)
                cells[count++] = (HeatCell){row, column, pairing.games, pairing.evidence.score};
        }
    }
    AUTO_FREE char *subtitle =
        str_format("%s: the row's score in %%, blue where it is ahead%s", game->spec,
                   size < players ? "; the best players only" : "");
    const Phrase file = phrase_format("%s-pairings", game->key.text);
    const HeatMap map = {{file.text, "Every pairing", subtitle}, names, size, cells, count};
    return count > 0 ? heat_map_plot(&map) : (Plot){0};
}

/* Returns whether there was room for them all. */
static bool add_opponents(Rows *rows, const ReportData *data, const ReportGame *game,
                          size_t player) {
    const Standings *standings = &game->standings;
    rows_add_caption(rows, "%s against", report_data_title(game, &game->standings.players[player]));
    for (size_t i = 0, shown = 0; i < standings->player_count; i++) {
        const Pairing pairing = standings_pairing(standings, player, i);
        if (pairing.games == 0)
            continue;
        if (shown++ == LADDER_SIZE_MAX)
            return false;
        rows_add(rows, report_data_colour(data, standings->players[i].name), pairing.evidence.score,
                 "%s", report_data_title(game, &game->standings.players[i]));
    }
    return true;
}

/* One player's games would fill only a row and a column of the heat map. */
static Plot plot_opponents(const ReportData *data, const ReportGame *game) {
    const Standings *standings = &game->standings;
    const Phrase file = phrase_format("%s-opponents", game->key.text);
    Rows rows = {
        .heading = {file.text, "The score against each opponent", NULL},
        .subject = "opponent",
        .axis = {.label = "score", .unit = UNIT_SCORE},
    };
    bool is_whole = true;
    for (size_t i = 0; i < standings->player_count; i++) {
        const Standing *player = &standings->players[i];
        if (report_data_is_recent_subject(data, game, player))
            is_whole &= add_opponents(&rows, data, game, i);
        else
            is_whole &= !report_data_is_about(data, player->name, player->spec);
    }
    AUTO_FREE char *subtitle =
        str_format("%s, with 95%% intervals%s", game->spec,
                   is_whole ? "" : "; its latest versions and best opponents only");
    rows.heading.subtitle = subtitle;
    return rows_plot(&rows);
}

static void add_game(Page *page, const ReportData *data, const ReportGame *game) {
    const bool for_one = data->request->filter.player != NULL;
    const Part group =
        page_open_group(page, phrase_format("strength-%s", game->key.text).text, game->spec);
    AUTO(Text) source = {0};
    source_add_game(&source, data, game);
    page_add_figure(page,
                    plot_ladder(data, game,
                                for_one && game->table && game->table->standings.player_count > 0
                                    ? &game->table->standings
                                    : &game->standings),
                    &source);
    page_add_figure(page, for_one ? plot_opponents(data, game) : plot_pairings(game), &source);

    if (game->pools_more && !for_one)
        text_add(&page->body,
                 "<p class=note>These pool all the matches on this page, not only those of the "
                 "latest suite; <code>--suite</code> shows that alone.</p>");
    if (for_one && !game->table)
        text_add(&page->body, "<p class=note>These ratings rest on this player's games alone.</p>");
    if (game->versions.count > game->version_counts.count)
        text_add(&page->body, "<p class=note>A player that changed is rated afresh: v1 is the "
                              "oldest version on this page.</p>");
    vector_for (entry, &game->versions) {
        const Version *version = entry->value;
        if (version->changes && version->number > 1)
            html_add(&page->body, "<p class=note>What changed in %s: %s.</p>", version->title,
                     version->changes);
    }
    page_close(page, group);
}

void strength_section(Page *page, const ReportData *data) {
    const Part section = page_open_section(
        page, "strength", "Win rate",
        "Ratings are fitted to all of a game's pairings at once. Runs of the same two versions are "
        "pooled, and the same games count only once.");
    vector_for (game, &data->games)
        if (game->standings.player_count > 0 && report_data_is_plotted(data, game))
            add_game(page, data, game);
    if (data->games.count > REPORT_GAMES_PLOTTED)
        text_format(&page->body,
                    "<p class=note>Of %zu games, the latest %d are plotted; <code>--game</code> "
                    "picks another.</p>",
                    data->games.count, REPORT_GAMES_PLOTTED);
    page_close(page, section);
}
