#include "cli/print.h"
#include "cli/views/views.h"

enum { CROSS_TABLE_MAX = 30 };

static void print_table(Table *table, const char *title) {
    putchar('\n');
    print_styled(STYLE_BOLD, "%s", title);
    table_print(table, "  ");
    table_free(table);
}

static void print_faults(const Standings *game) {
    vector_for (player, &game->players) {
        AUTO(Text) words = {0};
        leaderboard_write_faults(player, &words);
        if (player->faults[0] > 0)
            print_styled(STYLE_BAD, "  In %s, %s %s", game->game, player->version->title,
                         words.bytes);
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

static void print_game(const Standings *standings, bool crossed) {
    const unsigned figures = crossed ? ~(unsigned)LEADERBOARD_SCORE : ~0U;
    Table table = leaderboard_new(standings, figures);
    for (size_t i = 0; crossed && i <= standings->players.count; i++)
        table_add_column(&table, TABLE_NUMBER, i ? phrase_format("#%zu", i).text : "% vs");
    bool ties = false;
    bool repeats = false;
    vector_for (player, &standings->players) {
        leaderboard_add(&table, standings, figures, player);
        ties |= player->tied;
        repeats |= crossed && add_scores(&table, standings, player);
    }
    print_table(&table, standings->game);
    print_faults(standings);
    AUTO(Table) remarks = leaderboard_remarks(standings);
    if (ties)
        table_cell(&remarks, "= the games do not separate this player from a neighbour");
    if (repeats)
        table_cell(&remarks,
                   "* one pair of games repeated; opening-moves or openings would vary them");
    table_print(&remarks, "  ");
}

static void print_grid(const Overall *overall, Unit unit, const char *title) {
    Grid grid = overall_grid(overall, unit);
    Table table = grid_table(&grid);
    print_table(&table, title);
}

void ranking_view(const Ranking *ranking, bool crossed) {
    AUTO(Overall) overall = {0};
    vector_for (game, &ranking->tables)
        overall_add(&overall, game);
    overall_settle(&overall);
    const bool spans_games = overall.games.count > 1;
    const bool as_duel = spans_games && crossed && overall.duel[ROLE_A];
    if (as_duel) {
        Table table = overall_duel_table(&overall);
        AUTO_FREE char *title =
            str_format("%s (A) against %s (B)", overall.duel[ROLE_A], overall.duel[ROLE_B]);
        print_table(&table, title);
    } else if (spans_games) {
        print_grid(&overall, UNIT_SCORE, "Score against all the others in each game");
    }
    if (spans_games)
        print_grid(&overall, UNIT_NANOSECONDS, "Time to list a position's moves, and time a move");
    vector_for (game, &ranking->tables) {
        if (as_duel)
            print_faults(game);
        else if (game->players.count > 0)
            print_game(game, crossed && game->players.count <= CROSS_TABLE_MAX);
    }
    ranking_view_withdrawals(ranking->suite);
    if (spans_games) {
        putchar('\n');
        print_styled(STYLE_BOLD, "%s", overall.sentence.bytes);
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
