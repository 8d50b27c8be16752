#include "engine/game/accessories.h"

#include "base/embed.h"

extern const Game chess_game;
EMBED_TEXT(chess_board_script, "src/chess/board.js");

const Accessories chess_accessories = {
    .game = &chess_game,
    .board = chess_board_script,
    .judge = "minimax:depth=4",
    .clear_lead = 300,
};
