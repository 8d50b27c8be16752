/* For each line of "GAME POSITION" and five cubeless chances, prints the formula's equities of no
 * double and of double/take, and whether td2 doubles and takes. */
#include "engine/game/rules.h"
#include "games/backgammon/td/cube_search.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static Odds read_odds(char *text) {
    Odds odds;
    for (size_t i = 0; i < OUTPUTS; i++)
        odds.of[i] = (int32_t)lrint(strtod(text, &text) * ODDS_ONE);
    return odds;
}

static void answer(CubeSearch *search, const Game *game, const State *state, Odds odds) {
    const unsigned side = state->turn.side;
    Stakes unlimited =
        cubeful(state)->stakes; /* as GNU Backgammon's formula takes the cube to be */
    unlimited.limit = 24;
    const Stakes *now = &unlimited;
    const Stakes stakes[] = {*now, stakes_doubled(*now, !side)};
    const double efficiency = equity_efficiency(backgammon(state), side);
    for (size_t i = 0; i < COUNT_OF(stakes); i++) {
        const double equity = equity_estimate(&search->table, &stakes[i], side, odds, efficiency);
        printf("%f ", equity_normalized(&search->table, now, side, equity));
    }
    State doubled;
    game_after(game, &doubled, state, CUBE_DOUBLE);
    printf("%d %d\n", cube_search_choose(search, state, 0) == CUBE_DOUBLE,
           cube_search_choose(search, &doubled, 0) == CUBE_TAKE);
}

/* GNU Backgammon's own table, as the chances before each score and then those of a trailer. */
static void read_table(const char *path, MatchTable *table) {
    enum { SIZE = 25 };
    FILE *file = fopen(path, "rb");
    for (size_t own = 1; file && own <= SIZE + 1; own++)
        if (fread(1 + (own <= SIZE ? table->before[own] : table->trailing), sizeof(double), SIZE,
                  file) != SIZE)
            abort();
    if (file)
        fclose(file);
}

int main(int argc, char **argv) {
    Error error = {0};
    AUTO_FREE Evaluator *evaluator = evaluator_of(weights_built_in(NET_TD2, &error));
    AUTO_FREE CubeSearch *search = memory_new(1, sizeof *search);
    cube_search_init(search, evaluator, true);
    if (argc > 1)
        read_table(argv[1], &search->table);
    for (char line[256]; fgets(line, sizeof line, stdin);) {
        char *rest = line;
        Rules rules;
        State state;
        if (!rules_parse(strsep(&rest, " "), &rules, &error) ||
            !rules_parse_state(&rules, strsep(&rest, " "), &state, &error)) {
            fprintf(stderr, "%s\n", error.message);
            break;
        }
        answer(search, rules.game, &state, read_odds(rest));
    }
    lookahead_free(&search->lookahead);
    return error.kind != ERROR_NONE;
}
