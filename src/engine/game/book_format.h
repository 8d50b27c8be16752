/* How a book is cut into entries, and what an entry means. The plain format, which every game has,
 * is a position a line; blank lines and comments from '#' on are skipped. A game brings others as
 * the `book_format` of its accessories. */
#pragma once

#include "engine/game/rules.h"

/* A position and, in a game without chance, the moves that are played from it. */
typedef struct {
    State start;
    Move *moves; /* grown with memory_reserve */
    size_t count, capacity;
} Opening;

/* The text of an entry has no NUL after it, and may hold any bytes. */
typedef struct {
    const char *text;
    size_t length;
    size_t most_moves;   /* to be read from it; SIZE_MAX for all */
    size_t lines_before; /* for a reader that fails: how many come before the one at fault */
} BookEntry;

struct BookFormat {
    BookCutter *next_entry;
    /* `opening` comes with no moves, and the start that `setup` made; the caller frees its moves,
     * succeed or not. Whether they are legal, and leave a game to play, is checked afterwards. */
    bool (*read_entry)(const Rules *rules, BookEntry *entry, Opening *opening, Error *error);
};

/* The plain format's `next_entry`. */
bool book_next_line(const char *text, size_t size, size_t *start, size_t *end);

/* The format of a book with this text, for the game of this spec. */
const BookFormat *book_format_for(const char *game, const char *text, size_t size);

/* Cuts a book, if it is open, in the format that it has for the game of this spec. */
void book_cut_for(Book *book, const char *game);
