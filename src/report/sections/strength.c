/* For each game, the rating ladder, the score of every pairing, and any series of players. */
#include "report/plot/charts.h"
#include "report/sections/sections.h"

enum { LADDER_SIZE_MAX = 200, SERIES_LEAST = 3 };

/* Each half of a bar is half the doubt in the lead over that neighbour, so two bars overlap just
 * where the games leave their order open. The distance to the anchor says nothing of that. */
static Estimate bar_of(const Standing *player, double rating, bool is_first) {
    const Estimate below = player->lead;
    const Estimate above = is_first ? (Estimate){NAN, NAN, NAN} : player[-1].lead;
    const double down = (below.value - fmin(below.low, below.value)) / 2;
    const double up = (above.value - fmin(above.low, above.value)) / 2;
    return (Estimate){rating, rating - (isnan(down) ? up : down), rating + (isnan(up) ? down : up)};
}

static Axis rating_axis(const Standings *standings) {
    return standings->for_points ? (Axis){.label = "points a game", .unit = UNIT_SIGNED}
                                 : (Axis){.label = "rating (Elo)", .unit = UNIT_ELO};
}

static const char *anchor_of(const Standings *standings, size_t group) {
    const Standing *player = standings->players.items;
    while (!player->is_anchor || player->group != group)
        player++;
    return player->version->title;
}

static Plot plot_ladder(const ReportData *data, const ReportGame *game,
                        const Standings *standings) {
    const bool split = vector_last(&standings->players)->group > 0;
    AUTO_FREE char *subtitle =
        str_format("%s; %s is 0. Where neighbours' bars overlap, their order is not certain%s",
                   game->spec, split ? "one player in each group" : anchor_of(standings, 0),
                   standings->players.count > LADDER_SIZE_MAX ? "; the best players only" : "");
    Rows rows = {{phrase_format("%s-ratings", game->key.text), "Ratings", subtitle},
                 "player",
                 .axis = rating_axis(standings)};
    for (size_t i = 0; i < standings->players.count && i < LADDER_SIZE_MAX; i++) {
        const Standing *player = &standings->players.items[i];
        if (split && (i == 0 || player->group != player[-1].group))
            rows_add_caption(&rows, "group %zu", player->group + 1);
        const Estimate rating = standings_rating(standings, player);
        Row *row = rows_add(&rows, report_data_colour(data, player->version->name), rating, "%s",
                            player->version->title);
        if (row)
            row->bar = bar_of(player, rating.value, i == 0);
    }
    return rows_plot(&rows);
}

static Plot plot_pairings(const ReportGame *game) {
    const Standing *players = game->pooled->players.items;
    const size_t size = (size_t)fmin(GRID_SIZE_DRAWN, (double)game->pooled->players.count);
    AUTO_FREE char *subtitle =
        str_format("%s: the row's score in %%, blue where it is ahead%s", game->spec,
                   size < game->pooled->players.count ? "; the best players only" : "");
    Grid grid = {{phrase_format("%s-pairings", game->key.text), "Every pairing", subtitle},
                 UNIT_SCORE,
                 "player",
                 .is_square = true};
    for (size_t row = 0; row < size; row++) {
        vector_add(&grid.rows, players[row].version->title);
        vector_add(&grid.columns, players[row].version->title);
        for (size_t column = 0; column < size; column++) {
            const Pairing pairing =
                standings_pairing(game->pooled, &players[row], &players[column]);
            vector_add(&grid.cells, (GridCell){pairing.evidence.score, pairing.games});
        }
    }
    return grid_plot(&grid);
}

/* One player's games would fill only a row and a column of the grid. That is the player whom the
 * page is about, or the better of two. */
static Plot plot_opponents(const ReportData *data, const ReportGame *game) {
    const Standings *standings = game->pooled;
    Rows rows = {.subject = "opponent", .axis = {.label = "score", .unit = UNIT_SCORE}};
    bool is_whole = true;
    vector_for (player, &standings->players) {
        const bool is_subject = data->request->filter.player
                                    ? report_data_is_about(data, player->version)
                                    : player == standings->players.items;
        const bool is_shown = is_subject && player->version->later < REPORT_VERSIONS_SHOWN;
        is_whole &= !is_subject || (is_shown && player->opponents <= LADDER_SIZE_MAX);
        if (!is_shown)
            continue;
        rows_add_caption(&rows, "%s against", player->version->title);
        const size_t most = rows.count + LADDER_SIZE_MAX;
        vector_for (other, &standings->players)
            if (rows.count < most) /* one that it never met has no score, and is left out */
                rows_add(&rows, report_data_colour(data, other->version->name),
                         standings_pairing(standings, player, other).evidence.score, "%s",
                         other->version->title);
    }
    AUTO_FREE char *subtitle =
        str_format("%s, with 95%% intervals%s", game->spec,
                   is_whole ? "" : "; its latest versions and best opponents only");
    rows.heading = (Heading){phrase_format("%s-opponents", game->key.text),
                             "The score against each opponent", subtitle};
    return rows_plot(&rows);
}

/* ---- Series ---- */

typedef struct {
    double number;
    const Standing *player;
} Numbered;

typedef VECTOR(Numbered) NumberedList;

static int by_number(const void *left, const void *right) {
    const double a = ((const Numbered *)left)->number;
    const double b = ((const Numbered *)right)->number;
    return (a > b) - (a < b);
}

/* Enters the player for each number in its name, under its group and the name with N for that. */
static void enter_member(Map *series, const Standing *player) {
    const char *const digits = "0123456789";
    const char *name = player->version->name;
    for (const char *at = name, *end = NULL; (at = strpbrk(at, digits)); at = end) {
        end = at + strspn(at, digits);
        if (*end == '.' && strspn(end + 1, digits) > 0)
            end += 1 + strspn(end + 1, digits);
        AUTO_FREE char *key = str_format("%zu %.*sN%s", player->group, (int)(at - name), name, end);
        NumberedList *members = map_at(series, key, NumberedList);
        vector_add(
            members,
            (Numbered){strtod(phrase_format("%.*s", (int)(end - at), at).text, NULL), player});
    }
}

/* Numbers that grow by factors, as 10, 100 and 1,000 do, get a logarithmic axis. */
static Plot plot_series(const ReportGame *game, const Standings *standings, NumberedList *members,
                        const char *pattern, size_t place) {
    qsort(members->items, members->count, sizeof(Numbered), by_number);
    const double least = members->items->number;
    const double middle = members->items[(members->count - 1) / 2].number;
    AUTO_FREE char *subtitle =
        str_format("%s at %s, with its 95%% band; %s is 0", pattern, game->spec,
                   anchor_of(standings, members->items->player->group));
    const Heading heading = {phrase_format("%s-series-%zu", game->key.text, place),
                             "Rating along a series", subtitle};
    Curves curves = {heading,
                     .x = {"N", UNIT_COUNT,
                           .logarithmic = least > 0 && 4 * middle < vector_last(members)->number},
                     .y = rating_axis(standings)};
    curves_add_series(&curves, NULL, COLOUR_FIGURE, STROKE_LINE);
    vector_for (member, members) {
        const Estimate rating = standings_rating(standings, member->player);
        curves.x.unit = member->number == floor(member->number) ? curves.x.unit : UNIT_PLAIN;
        curves_add_point(&curves, member->number,
                         member->player->is_anchor ? (Estimate){0} : rating);
    }
    return curves_plot(&curves);
}

void strength_add_series(Page *page, const ReportData *data, const ReportGame *game) {
    const bool as_ranked = game->ranked->players.count == game->pooled->players.count;
    const Standings *standings = as_ranked ? game->ranked : game->pooled;
    AUTO(Map) series = {0};
    vector_for (player, &standings->players)
        if (player->version->later == 0)
            enter_member(&series, player);
    AUTO(Text) source = source_of_game(data, game);
    size_t place = 0;
    vector_for (each, &series) {
        NumberedList *members = each->value;
        if (members->count >= SERIES_LEAST)
            page_add_figure(
                page, plot_series(game, standings, members, strchr(each->key, ' ') + 1, ++place),
                &source);
        vector_free(members);
    }
}

/* ---- The section ---- */

static void add_game(Page *page, const ReportData *data, const ReportGame *game) {
    const bool for_one = data->request->filter.player != NULL;
    Text *html = &page->body;
    page_group(page, phrase_format("strength-%s", game->key.text), game->spec);
    AUTO(Text) source = source_of_game(data, game);
    const bool by_suite = for_one && game->ranked->players.count > 0;
    page_add_figure(page, plot_ladder(data, game, by_suite ? game->ranked : game->pooled), &source);
    page_add_figure(page,
                    for_one || game->pooled->players.count == 2 ? plot_opponents(data, game)
                                                                : plot_pairings(game),
                    &source);
    if (data->games.count > 1)
        strength_add_series(page, data, game);
    if (game->pooled != game->ranked && !for_one)
        html_note(html,
                  "These pool all the matches on this page, not only those of the latest suite; "
                  "<code>--suite</code> shows that alone.");
    if (for_one && !game->ranking)
        html_note(html, "These ratings rest on this player's games alone.");
    bool any_changed = false;
    vector_for (entry, &game->pooled->versions) {
        const Version *version = entry->value;
        any_changed |= version->earlier > 0;
        if (version->changes && version->earlier > 0)
            html_note(html, "What changed in %s: %s.", version->title, version->changes);
    }
    if (any_changed)
        html_note(html,
                  "A player that changed is rated afresh: v1 is the oldest version on this page.");
}

void strength_section(Page *page, const ReportData *data) {
    page_section(page, "strength", "Win rate",
                 "Ratings are fitted to all of a game's pairings at once. Runs of the same two "
                 "versions are pooled, and the same games count only once.");
    vector_for (game, &data->games)
        if (game->pooled->players.count > 0 && game->is_plotted)
            add_game(page, data, game);
    page_close(page, 1);
    if (data->games.count > REPORT_GAMES_PLOTTED)
        html_note(&page->body,
                  "Of %zu games, the latest %d are plotted; <code>--game</code> picks another.",
                  data->games.count, REPORT_GAMES_PLOTTED);
}
