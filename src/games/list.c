/* What arena is built with. The first game is the default. */
#include "engine/game/registry.h"

/* clang-format off */
#define EACH_MODULE(MODULE) \
    MODULE(backgammon) \
    MODULE(subtract_square) \
    MODULE(chopsticks) \
    MODULE(stonehenge) \
    MODULE(tic_tac_toe) \
    MODULE(nim) \
    MODULE(connect_four) \
    MODULE(kalah) \
    MODULE(checkers) \
    MODULE(chess) \
    MODULE(go) \
    MODULE(classroom)

/* clang-format on */

#define DECLARE(name) extern const Module name##_module;
EACH_MODULE(DECLARE)

extern const struct Strategy random_strategy, greedy_strategy, minimax_strategy, mcts_strategy,
    perfect_strategy, cmd_strategy, plugin_strategy, tcp_strategy, connect_strategy,
    driver_strategy;

/* The players of any game. */
static const Module players = {.strategies = {&random_strategy, &greedy_strategy, &minimax_strategy,
                                              &mcts_strategy, &perfect_strategy, &cmd_strategy,
                                              &plugin_strategy, &tcp_strategy, &connect_strategy,
                                              &driver_strategy}};

#define LIST(name) &name##_module,
const Module *const modules[MODULES_MAX] = {&players, EACH_MODULE(LIST) NULL};
