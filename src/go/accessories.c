#include "engine/game/accessories.h"

#include "base/embed.h"
#include "go/books.h"
#include "go/sgf_export.h"

extern const Game go_game;
EMBED_TEXT(go_board_script, "src/go/board.js");

const Accessories go_accessories = {
    .game = &go_game,
    .book_format = go_book_format,
    .record_format = &sgf_format,
    .board = go_board_script,
};
