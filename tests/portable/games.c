/* Prints a hash of each of many games, to be compared between kinds of CPU. It uses the engine
 * alone, so that it runs without libraries for that CPU. */
#include "engine/game/registry.h"
#include "engine/referee/referee.h"

#include <inttypes.h>
#include <stdio.h>

/* Each game's rules alone, without the protocols and commands of its own module. */
#ifndef EACH_GAME /* mk/hardening.mk defines it */
#define EACH_GAME(GAME) GAME(backgammon)
#endif
#define DECLARE(name) extern const Game name##_game;
#define LIST(name) &(const Module){.game = &(const Accessories){.game = &name##_game}},

EACH_GAME(DECLARE)
extern const Strategy random_strategy, greedy_strategy, minimax_strategy, mcts_strategy,
    perfect_strategy, td_strategy, td2_strategy, bop_strategy;

static const Module players = {.strategies = {&random_strategy, &greedy_strategy, &minimax_strategy,
                                              &mcts_strategy, &perfect_strategy, &td_strategy,
                                              &td2_strategy, &bop_strategy}};

const Module *const modules[] = {&players, EACH_GAME(LIST) NULL};

static bool print_games(const char *game, const char *a, const char *b, uint64_t count) {
    Error error;
    Rules rules;
    Entrant *first =
        rules_parse(game, &rules, &error) ? entrant_open(a, &rules, NULL, &error) : NULL;
    Entrant *second = first ? entrant_open(b, &rules, NULL, &error) : NULL;
    bool ok = second != NULL;
    if (ok) {
        Referee referee;
        rules.opening_moves = (CountRange){2, 2};
        referee_init(&referee, first, second, 1);
        for (uint64_t index = 0; ok && index < count; index++) {
            GameResult result = {0};
            ok = referee_play(&referee, index, NULL, &result) ||
                 FAIL_SYSTEM(&error, "%s", referee.violation.reason);
            printf("%s %s %s %016" PRIx64 "\n", game, a, b, result.hash);
        }
        referee_free(&referee);
    }
    if (!ok)
        fprintf(stderr, "%s, %s against %s: %s\n", game, a, b, error.message);
    entrant_close(first);
    entrant_close(second);
    return ok;
}

int main(void) {
    bool ok = print_games("backgammon", "td", "bop", 100) &&
              print_games("backgammon", "td:plies=1", "td:noise=0.1", 4) &&
              print_games("backgammon", "td2", "td", 20) &&
              print_games("tic-tac-toe", "perfect", "random", 100);
    for (const Game *const *game = game_registry; ok && *game; game++)
        ok = print_games((*game)->name, "greedy", "random", (*game)->large ? 4 : 100) &&
             print_games((*game)->name, "mcts:sims=20",
                         (*game)->large ? "greedy" : "minimax:depth=2", 2);
    return !ok;
}
