#include "cli/views/cross_table.h"

#include "base/number.h"
#include "base/str.h"
#include "bench/stats/phrases.h"
#include "bench/stats/tally_json.h"
#include "cli/print.h"
#include "cli/table.h"

#include <math.h>
#include <stdlib.h>

enum { CROSS_TABLE_MAX = 30 };

/* `rest` is the alignment of the columns that follow those of add_rank. */
static Table begin_table(const Standings *standings, Text *alignment, const char *rest) {
    text_format(alignment, "rll%sr%s", standings->has_points ? "l" : "", rest);
    Table table = table_new(alignment->bytes, "  ");
    table_heading(&table, standings->has_points
                              ? "rank|player|Elo (95% interval)|points a game|games"
                              : "rank|player|Elo (95% interval)|games");
    return table;
}

static void add_rank(Table *table, const Standings *standings, const Standing *player) {
    table_cell(table, "%zu%s", player->rank, player->tied ? "=" : " ");
    table_cell(table, "%s", player->name);
    table_cell(table, "%s", player->is_anchor ? "0 (anchor)" : phrase_elo(player->elo).text);
    if (standings->has_points)
        table_cell(table, "%s", player->is_anchor ? "0" : phrase_points(player->rated_points).text);
    table_cell(table, "%s", number_count(scoreline_games(player->record)).text);
}

static void print_legend(const GameTable *game) {
    const Standings *standings = &game->standings;
    for (const Standing *player = standings->players;
         player < standings->players + standings->player_count; player++)
        if (player->faults[0] > 0 && !isnan(standing_sound_score(player)))
            print_styled(STYLE_BAD,
                         "  %s lost %s by a forfeit or on time; where nobody did, it scored %.1f%%",
                         player->name, phrase_count(player->faults[0], "game").text,
                         100 * standing_sound_score(player));
    if (standings->for_points)
        print_line("  Money play is ranked by the points a game against the anchor.");
    bool ties = false;
    for (size_t i = 0; i < standings->player_count; i++)
        ties |= standings->players[i].tied;
    if (ties)
        print_line("  = the games do not separate this player from a neighbour");
    if (standings->players[standings->player_count - 1].group > 0)
        print_line(
            "  No games link some of these players; each group has its own anchor and ranks.");
}

void cross_table_print_ranks(const GameTable *game) {
    const Standings *standings = &game->standings;
    print_styled(STYLE_BOLD, "%s", game->game);
    if (standings->player_count == 0)
        return;
    AUTO(Text) alignment = {0};
    Table table = begin_table(standings, &alignment, standings->balanced ? "rl" : "rrl");
    table_heading(&table, standings->balanced ? "score|games lost by a fault"
                                              : "score|against all|games lost by a fault");
    for (const Standing *player = standings->players;
         player < standings->players + standings->player_count; player++) {
        add_rank(&table, standings, player);
        table_cell(&table, "%.1f%%", 100 * scoreline_score(player->record));
        if (!standings->balanced)
            table_cell(&table, "%.1f%%", 100 * player->expected_score);
        Text faults = {0};
        ranking_write_faults(game, player->name, &faults);
        table_cell(&table, "%s", text_string(&faults));
        text_free(&faults);
    }
    table_print(&table);
    print_legend(game);
    if (!standings->balanced)
        print_line("  They met different opponents. \"Against all\" is what their ratings predict "
                   "in a round robin.");
}

void cross_table_print_withdrawals(const Suite *suite) {
    for (const Withdrawal *each = suite->withdrawals;
         each < suite->withdrawals + suite->withdrawal_count; each++) {
        char *reason = str_copy(each->reason);
        char *rest = reason;
        print_styled(STYLE_BAD, "Withdrawn from %s: %s: %s", each->game, each->player,
                     strsep(&rest, "\n"));
        while (rest && *rest)
            print_line("    %s", strsep(&rest, "\n"));
        free(reason);
    }
}

/* Returns whether any of the player's pairings was one pair repeated. */
static bool add_row(Table *table, const Standings *standings, size_t index) {
    add_rank(table, standings, &standings->players[index]);
    table_cell(table, "#%zu", index + 1);
    bool repeats = false;
    for (size_t other = 0; other < standings->player_count; other++) {
        const Pairing pairing = standings_pairing(standings, index, other);
        const bool one_pair = pairing.games > 0 && isnan(pairing.evidence.score.low);
        if (pairing.games > 0)
            table_cell(table, "%s%.1f", one_pair ? "*" : "", 100 * pairing.evidence.score.value);
        else
            table_cell(table, "%s", other == index ? "." : "");
        repeats |= one_pair;
    }
    return repeats;
}

void cross_table_print(const GameTable *game) {
    const Standings *standings = &game->standings;
    const size_t count = standings->player_count;
    if (count > CROSS_TABLE_MAX) {
        cross_table_print_ranks(game);
        return;
    }
    AUTO(Text) scores = {0};
    text_repeat(&scores, "r", count + 1);
    AUTO(Text) alignment = {0};
    Table table = begin_table(standings, &alignment, scores.bytes);
    table_heading(&table, "% vs");
    for (size_t i = 0; i < count; i++)
        table_cell(&table, "#%zu", i + 1);
    bool repeats = false;
    for (size_t i = 0; i < count; i++)
        repeats |= add_row(&table, standings, i);
    print_styled(STYLE_BOLD, "%s", game->game);
    table_print(&table);

    for (size_t i = 0; i < count; i++)
        if (standings->players[i].forfeits > 0)
            print_styled(STYLE_BAD, "  %s forfeited %s; arena report says why",
                         standings->players[i].name,
                         phrase_count(standings->players[i].forfeits, "game").text);
    print_legend(game);
    if (repeats)
        print_line("  * one pair of games repeated; opening-moves or openings would vary them");
}

static json_t *player_json(const Standings *standings, size_t index) {
    const Standing *player = &standings->players[index];
    json_t *scores = json_array();
    for (size_t other = 0; other < standings->player_count; other++)
        json_array_append_new(
            scores,
            json_from_real(standings_pairing(standings, index, other).evidence.score.value));
    json_t *json = json_object();
    json_put(json, "name", json_from_text(player->name));
    json_put(json, "rank", json_from_count(player->rank));
    json_put(json, "tied", json_boolean(player->tied));
    json_put(json, "group", json_from_count(player->group));
    json_put(json, "anchor", json_boolean(player->is_anchor));
    estimate_put(json, "elo", "elo", player->elo);
    scoreline_put(json, player->record);
    json_put(json, "forfeits", json_from_count(player->forfeits));
    json_put(json, "scores", scores);
    estimate_put(json, "rated_points", "rated_points", player->rated_points);
    return json;
}

json_t *cross_table_json(const GameTable *game) {
    const Standings *standings = &game->standings;
    json_t *players = json_array();
    for (size_t i = 0; i < standings->player_count; i++)
        json_array_append_new(players, player_json(standings, i));
    return json_pack("{so so}", "game", json_from_text(game->game), "players", players);
}
