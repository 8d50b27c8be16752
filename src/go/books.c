#include "go/books.h"

#include "engine/games/go/sgf.h"

static bool read_sgf(const Rules *rules, BookEntry *entry, Opening *opening, Error *error) {
    SgfLine line;
    if (!sgf_read(entry->text, entry->length, go_of(&rules->initial)->rules, entry->most_moves,
                  &line, &entry->lines_before, error))
        return false;
    *(Go *)&opening->start = line.start;
    opening->moves = line.moves;
    opening->count = line.count;
    return true;
}

/* Any text may stand before a game of SGF, but in a book of positions "(;" can only be part of a
 * comment. */
const BookFormat *go_book_format(const char *text, size_t size) {
    static const BookFormat sgf = {sgf_next_game, read_sgf};
    size_t start = 0;
    if (!sgf_next_game(text, size, &start, &(size_t){0}))
        return &plain_book_format;
    while (start > 0 && text[start] != '\n' && text[start] != '#')
        start--;
    return text[start] == '#' ? &plain_book_format : &sgf;
}
