/* Games of Go in the Smart Game Format: reading the lines of a book, which may hold any bytes, and
 * writing stored games. */
#pragma once

#include "bench/export/exporter.h"
#include "engine/game/book.h"

/* Finds the first game of a collection from `*end` on, and sets `*start` to its '(' and `*end` to
 * just after its ')'; false if there is none. Text between games is skipped. A game that is cut
 * short runs to the end of the text, and is left for sgf_read to explain. */
bool sgf_next_game(const char *text, size_t size, size_t *start, size_t *end);

/* A BookFormat's `read_entry`: the main line of one game, which must be legal under `rules`,
 * superko included; the file's own komi and rules are ignored. Whatever play by turns cannot
 * express begins the line afresh from the board as it then is: setup stones, a move out of turn, or
 * play after two passes. The entry's `most_moves` counts the file's moves. */
bool sgf_read(const Rules *rules, BookEntry *entry, Opening *opening, Error *error);

extern const RecordFormat sgf_format;
