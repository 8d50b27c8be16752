/* A book: a file of openings, cut into entries. Its holders share one copy. What an entry looks
 * like, and what it means, is for a BookFormat to say (engine/game/book_format.h).
 *
 * A book is normally held as decoded text, which travels with its runs. One that is too large for
 * that, or is not Unicode, is left in its file and mapped; only its path and hash travel. */
#pragma once

#include "base/json.h"
#include "base/str.h"

enum { BOOK_SIZE_MAX = 16 << 20 }; /* of one that is held as text */

typedef struct Book Book;
typedef struct BookFormat BookFormat;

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

/* The file of a mapped book; NULL for any other. */
const char *book_path(const Book *book);
/* NULL if it is not open. Only the text of a book that is not mapped has a NUL after it. */
const char *book_text(const Book *book);
size_t book_size(const Book *book);
uint64_t book_hash(const Book *book);

/* Takes the book into `hash`. The latest is remembered, since each run of a suite asks for the
 * same. */
uint64_t book_hash_from(Book *book, uint64_t hash);

/* Finds the first entry at or after offset `*end` of `size` bytes, which may be any at all, and
 * sets `*start` and `*end` around it. False if none is left. */
typedef bool BookCutter(const char *text, size_t size, size_t *start, size_t *end);

/* Finds the entries of an open book, unless it was last cut for the same format. */
void book_cut(Book *book, const BookFormat *format, BookCutter *next_entry);
const BookFormat *book_format(const Book *book);
/* How many entries, or lines of play, it has. */
size_t book_lines(const Book *book);

/* Entry number `index`. Fails if the file has been written to since it was opened. */
bool book_entry(const Book *book, size_t index, const char **text, size_t *length, Error *error);
/* The line of the file on which it starts. */
size_t book_line_number(const Book *book, size_t index);

/* Remembers for which uses, each named by a text, the book has been found sound. */
bool book_is_checked(const Book *book, const char *use);
void book_mark_checked(Book *book, const char *use);
