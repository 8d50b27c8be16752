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

#define LIST(name) &name##_module,
const Module *const modules[MODULES_MAX] = {EACH_MODULE(LIST) NULL};
