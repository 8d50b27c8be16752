#include "cli/print.h"
#include "cli/views/views.h"

enum { CROSS_TABLE_MAX = 30, RATINGS = LEADERBOARD_ELO | LEADERBOARD_POINTS | LEADERBOARD_GAMES };

static void print_legend(const Standings *standings) {
    bool ties = false;
    for (size_t i = 0; i < standings->player_count; i++) {
        const Standing *player = &standings->players[i];
        if (player->faults[0] > 0)
            print_styled(STYLE_BAD, "  %s lost %s by a forfeit or on time%s", player->name,
                         phrase_count(player->faults[0], "game").text,
                         leaderboard_sound_score(player).text);
        ties |= player->tied;
    }
    AUTO(Strings) remarks = leaderboard_remarks(standings);
    vector_for (remark, &remarks)
        print_line("  %s", *remark);
    if (ties)
        print_line("  = the games do not separate this player from a neighbour");
    if (standings->players[standings->player_count - 1].group > 0)
        print_line(
            "  No games link some of these players; each group has its own anchor and ranks.");
}

void ranking_view_ranks(const GameTable *game) {
    const unsigned figures = RATINGS | LEADERBOARD_SCORE | LEADERBOARD_AGAINST_ALL;
    const Standings *standings = &game->standings;
    print_styled(STYLE_BOLD, "%s", game->game);
    if (standings->player_count == 0)
        return;
    AUTO(Table) table = leaderboard_new(standings, figures);
    table_add_columns(&table, "games lost by a fault");
    for (size_t i = 0; i < standings->player_count; i++) {
        AUTO(Text) faults = {0};
        leaderboard_write_faults(game, standings->players[i].name, &faults);
        leaderboard_add(&table, standings, figures, &standings->players[i]);
        table_cell(&table, "%s", text_string(&faults));
    }
    table_print(&table, "  ");
    print_legend(standings);
    if (!standings->balanced)
        print_line("  They met different opponents. \"Against all\" is what their ratings predict "
                   "in a round robin.");
}

/* Returns whether any of the player's pairings was one pair repeated. */
static bool add_scores(Table *table, const Standings *standings, size_t index) {
    table_cell(table, "#%zu", index + 1);
    bool repeats = false;
    for (size_t other = 0; other < standings->player_count; other++) {
        const Pairing pairing = standings_pairing(standings, index, other);
        const bool one_pair = pairing.games > 0 && isnan(pairing.evidence.score.low);
        if (pairing.games > 0)
            table_cell(table, "%s%.1f", one_pair ? "*" : "",
                       percent_of(pairing.evidence.score.value));
        else
            table_cell(table, "%s", other == index ? "." : "");
        repeats |= one_pair;
    }
    return repeats;
}

void ranking_view_cross_table(const GameTable *game) {
    const Standings *standings = &game->standings;
    const size_t count = standings->player_count;
    if (count > CROSS_TABLE_MAX) {
        ranking_view_ranks(game);
        return;
    }
    AUTO(Table) table = leaderboard_new(standings, RATINGS);
    table_add_columns(&table, ">% vs");
    for (size_t i = 0; i < count; i++)
        table_add_columns(&table, phrase_format(">#%zu", i + 1).text);
    bool repeats = false;
    for (size_t i = 0; i < count; i++) {
        leaderboard_add(&table, standings, RATINGS, &standings->players[i]);
        repeats |= add_scores(&table, standings, i);
    }
    print_styled(STYLE_BOLD, "%s", game->game);
    table_print(&table, "  ");
    for (size_t i = 0; i < count; i++)
        if (standings->players[i].forfeits > 0)
            print_styled(STYLE_BAD, "  %s forfeited %s; arena report says why",
                         standings->players[i].name,
                         phrase_count(standings->players[i].forfeits, "game").text);
    print_legend(standings);
    if (repeats)
        print_line("  * one pair of games repeated; opening-moves or openings would vary them");
}

void ranking_view_withdrawals(const Suite *suite) {
    vector_for (each, &suite->withdrawals) {
        AUTO_FREE char *reason = str_copy(each->reason);
        char *rest = reason;
        print_styled(STYLE_BAD, "Withdrawn from %s: %s: %s", each->game, each->player,
                     strsep(&rest, "\n"));
        while (rest && *rest)
            print_line("    %s", strsep(&rest, "\n"));
    }
}
