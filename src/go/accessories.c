#include "engine/game/accessories.h"

#include "base/embed.h"

extern const Game go_game;
EMBED_TEXT(go_board_script, "src/go/board.js");

const Accessories go_accessories = {
    .game = &go_game,
    .board = go_board_script,
};
