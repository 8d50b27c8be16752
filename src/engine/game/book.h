/* A book: the text of a file of openings, one position a line. Blank lines and comments from '#' on
 * are skipped. Its holders share one copy, and what a line means is for the Rules to say. */
#pragma once

#include "base/error.h"
#include "base/text.h"

#include <stdint.h>

enum { BOOK_SIZE_MAX = 16 << 20 };

typedef struct Book Book;

/* Takes over `text`. */
NEVER_NULL Book *book_new(char *text);
Book *book_read(const char *path, Error *error); /* NULL on failure */

/* Both accept NULL. The book lasts until it is released once more than it was shared. */
Book *book_share(Book *book);
void book_release(Book *book);

const char *book_text(const Book *book);
uint64_t book_hash(const Book *book);
/* How many positions it lists. */
size_t book_lines(const Book *book);

/* hash_string of the text. The latest is remembered, since each run of a suite asks for the same.
 */
uint64_t book_hash_from(Book *book, uint64_t hash);

/* Position number `index`, to be freed; and the line of the file that it stands on. */
NEVER_NULL char *book_position(const Book *book, size_t index);
size_t book_line_number(const Book *book, size_t index);

/* Remembers for which games, by their specs, every line has been found sound. */
bool book_is_checked(const Book *book, const char *game);
void book_mark_checked(Book *book, const char *game);
