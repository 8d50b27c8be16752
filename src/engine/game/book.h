/* A book: a file of openings, cut into entries. Its holders share one copy. It is normally held as
 * decoded text, which travels with its runs. One that is too large for that, or is not Unicode, is
 * left in its file and mapped; only its path and hash travel.
 *
 * A BookFormat says what an entry looks like, and what it means. The plain one, which every game
 * has, is a position a line; blank lines and comments from '#' on are skipped. A game brings others
 * as the `book_format` of its accessories. */
#pragma once

#include "base/json.h"
#include "base/map.h"
#include "engine/game/rules.h"

#include <time.h>

enum { BOOK_SIZE_MAX = 16 << 20 }; /* of one that is held as text */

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

typedef struct BookFormat {
    /* Finds the first entry at or after offset `*end` of `size` bytes, which may be any at all, and
     * sets `*start` and `*end` around it. False if none is left. */
    bool (*next_entry)(const char *text, size_t size, size_t *start, size_t *end);
    /* `opening` comes with no moves, and the start that `setup` made; the caller frees its moves,
     * succeed or not. Whether they are legal, and leave a game to play, is checked afterwards. */
    bool (*read_entry)(const Rules *rules, BookEntry *entry, Opening *opening, Error *error);
} BookFormat;

/* The plain format's `next_entry`. */
bool book_next_line(const char *text, size_t size, size_t *start, size_t *end);

/* The format of a book with this text, for the game of this spec. */
const BookFormat *book_format_for(const char *game, const char *text, size_t size);

struct Book {
    char *path; /* NULL unless it is mapped */
    char *text; /* NULL until it is open; a mapped one has no NUL after it */
    size_t size;
    uint64_t hash;
    size_t lines; /* how many entries, or lines of play, it has or was once found to have */
    const BookFormat *format; /* for which it was last cut */
    Map checked;              /* the set of uses for which it has been found sound */

    /* The rest is book.c's own. */
    size_t holders;
    int file; /* while it is mapped; and when it was last written */
    struct timespec written;
    VECTOR(size_t) starts; /* of its entries */
    uint64_t latest_start, latest_hash;
};

/* Takes over `text`. */
NEVER_NULL Book *book_new(char *text);
Book *book_read(const char *path, Error *error); /* NULL on failure */

/* A mapped book as it was once read. Its file is not touched until book_open, which fails if that
 * has gone or changed, and does nothing for any other book. */
NEVER_NULL Book *book_in_file(const char *path, uint64_t hash, size_t lines);
bool book_open(Book *book, Error *error);

/* The text, or else {"path", "hash", "lines"}. The second returns NULL for anything else. */
json_t *book_to_json(const Book *book);
Book *book_from_json(const json_t *json);

/* Both accept NULL. The book lasts until it is released once more than it was shared. */
Book *book_share(Book *book);
void book_release(Book *book);
CLEANUP_POINTER(Book, book_release);

/* Takes the book into `hash`. The latest is remembered, as a suite's runs ask for the same. */
uint64_t book_hash_from(Book *book, uint64_t hash);

/* Finds its entries, if it is open, in the format that it has for the game of this spec. */
void book_cut_for(Book *book, const char *game);

/* Entry number `index`. Fails if the file has been written to since it was opened. */
bool book_entry(const Book *book, size_t index, const char **text, size_t *length, Error *error);
/* The line of the file on which it starts. */
size_t book_line_number(const Book *book, size_t index);
