#include "cli/print.h"
#include "cli/views/views.h"

enum { CROSS_TABLE_MAX = 30 };

static void print_faults(const GameTable *game, const char *place) {
    vector_for (player, &game->standings.players) {
        AUTO(Text) words = {0};
        leaderboard_write_faults(game, player, &words);
        if (player->faults[0] > 0)
            print_styled(STYLE_BAD, "  %s%s%s %s", place, *place ? ": " : "",
                         player->version->title, words.bytes);
    }
}

/* Returns whether any of the player's pairings was one pair repeated. */
static bool add_scores(Table *table, const Standings *standings, const Standing *player) {
    table_cell(table, "#%td", player - standings->players.items + 1);
    bool repeats = false;
    vector_for (other, &standings->players) {
        const Pairing pairing = standings_pairing(standings, player, other);
        const bool one_pair = pairing.games > 0 && isnan(pairing.evidence.score.low);
        if (pairing.games > 0)
            table_cell(table, "%s%.1f", one_pair ? "*" : "",
                       percent_of(pairing.evidence.score.value));
        else
            table_cells(table, other == player ? "." : "");
        repeats |= one_pair;
    }
    return repeats;
}

static void print_game(const GameTable *game, bool crossed) {
    const Standings *standings = &game->standings;
    const unsigned figures = crossed ? ~(unsigned)LEADERBOARD_SCORE : ~0U;
    AUTO(Table) table = leaderboard_new(standings, figures);
    for (size_t i = 0; crossed && i <= standings->players.count; i++)
        table_add_column(&table, TABLE_NUMBER, i ? phrase_format("#%zu", i).text : "% vs");
    bool ties = false;
    bool repeats = false;
    vector_for (player, &standings->players) {
        leaderboard_add(&table, standings, figures, player);
        ties |= player->tied;
        repeats |= crossed && add_scores(&table, standings, player);
    }
    putchar('\n');
    print_styled(STYLE_BOLD, "%s", game->game);
    table_print(&table, "  ");
    print_faults(game, "");
    AUTO(Strings) remarks = leaderboard_remarks(standings);
    vector_for (remark, &remarks)
        print_line("  %s", *remark);
    if (ties)
        print_line("  = the games do not separate this player from a neighbour");
    if (repeats)
        print_line("  * one pair of games repeated; opening-moves or openings would vary them");
}

static void print_by_game(const Overall *overall) {
    Grid times = overall_grid(overall, UNIT_NANOSECONDS);
    AUTO(Table) of_times = grid_table(&times);
    Grid scores = overall_grid(overall, UNIT_SCORE);
    AUTO(Table) of_scores = grid_table(&scores);
    putchar('\n');
    if (overall->duel[ROLE_A]) {
        table_free(&of_scores);
        of_scores = overall_duel_table(overall);
        print_styled(STYLE_BOLD, "%s (A) against %s (B)", overall->duel[ROLE_A],
                     overall->duel[ROLE_B]);
    } else {
        print_styled(STYLE_BOLD, "Score against all the others in each game");
    }
    table_print(&of_scores, "  ");
    putchar('\n');
    print_styled(STYLE_BOLD, "Time to list a position's moves, and time a move");
    table_print(&of_times, "  ");
}

void ranking_view(const Ranking *ranking, bool crossed) {
    AUTO(Overall) overall = {0};
    vector_for (game, &ranking->tables)
        overall_add(&overall, &game->standings);
    const bool spans_games = overall.games.count > 1;
    if (spans_games)
        print_by_game(&overall);
    vector_for (game, &ranking->tables) {
        const size_t players = game->standings.players.count;
        if (spans_games && overall.duel[ROLE_A] && crossed)
            print_faults(game, game->game);
        else if (players > 0)
            print_game(game, crossed && players <= CROSS_TABLE_MAX);
    }
    ranking_view_withdrawals(ranking->suite);
    AUTO_FREE char *sentence = spans_games ? overall_sentence(&overall) : NULL;
    if (sentence) {
        putchar('\n');
        print_styled(STYLE_BOLD, "%s", sentence);
    }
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
