#include "engine/game/registry.h"

#include "engine/referee/strategy.h"
#include "games/go/rules/position.h"
#include "games/go/sgf.h"

EMBED_TEXT(go_script, "src/games/go/board.js");

/* Any text may stand before a game of SGF, but in a book of positions "(;" can only be part of a
 * comment. */
static const BookFormat *format_of_book(const char *text, size_t size) {
    static const BookFormat sgf = {sgf_next_game, sgf_read};
    size_t start = 0;
    if (!sgf_next_game(text, size, &start, &(size_t){0}))
        return NULL;
    while (start > 0 && text[start] != '\n' && text[start] != '#')
        start--;
    return text[start] == '#' ? NULL : &sgf;
}

static const Accessories go_accessories = {
    .game = &go_game,
    .book_format = format_of_book,
    .record_format = &sgf_format,
    .script = go_script,
};

extern const Strategy gtp_strategy;

const Module go_module = {.game = &go_accessories, .strategies = {&gtp_strategy}};
