/* A book: the text of a file of openings, one position a line. Its holders share one copy, which is
 * parsed once for each game. */
#pragma once

#include "engine/game/rules.h"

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

/* Lends its positions to `rules`, for as long as the book lasts. `source` names it in errors. */
bool book_lend(Book *book, const char *source, Rules *rules, Error *error);
