/* The accessories of the games that have no folder of their own. */
#include "engine/game/accessories.h"

#include "base/embed.h"

/* The judges are for positions that are too large to solve. */
#define ACCESSORIES(name, ...)                                                                     \
    extern const Game name##_game;                                                                 \
    EMBED_TEXT(name##_board, "src/games/" #name "/board.js");                                      \
    const Accessories name##_accessories = {                                                       \
        .game = &name##_game, .board = name##_board, __VA_ARGS__}

ACCESSORIES(subtract_square, .clear_lead = 500);
ACCESSORIES(chopsticks, .clear_lead = 0);
ACCESSORIES(stonehenge, .judge = "minimax:depth=6", .clear_lead = 240);
ACCESSORIES(tic_tac_toe, .clear_lead = 250);
ACCESSORIES(nim, .clear_lead = 0);
ACCESSORIES(connect_four, .judge = "minimax:depth=8", .clear_lead = 100);
ACCESSORIES(kalah, .judge = "minimax:depth=8", .clear_lead = 48);
ACCESSORIES(checkers, .judge = "minimax:depth=8", .clear_lead = 150);
