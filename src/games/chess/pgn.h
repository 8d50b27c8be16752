/* Games of chess in Portable Game Notation: reading the lines of a book, and writing stored games.
 * The texts that are read need no NUL, and may hold any bytes. */
#pragma once

#include "bench/export/exporter.h"
#include "engine/game/book.h"

/* Finds the first game at or after offset `*end` of a text of `length` bytes, and sets `*start` and
 * `*end` around it. False if none is left. It reads no moves, and whatever is neither a blank nor a
 * comment lands in some game, so that pgn_read can report it. */
bool pgn_next_game(const char *text, size_t length, size_t *start, size_t *end);

/* A BookFormat's `read_entry`: the main line of one game as pgn_next_game found it. A move after
 * the game has ended is an error, but repetitions are not looked for. */
bool pgn_read(const Rules *rules, BookEntry *entry, Opening *opening, Error *error);

/* PGN, or else EPD, which has a position a line. */
const BookFormat *chess_book_format(const char *text, size_t size);

extern const RecordFormat pgn_format;

/* What a game's text may have beyond each move's score, depth and time, and the lines that were
 * kept with it. The nodes, the selective depth and the time left are always known; the other
 * figures are taken from the line of the score, if that was kept. */
typedef enum {
    PGN_TIME_LEFT,
    PGN_LATENCY,
    PGN_NODES,
    PGN_SELECTIVE_DEPTH,
    PGN_SPEED,
    PGN_HASH_FULL,
    PGN_TABLEBASE_HITS,
    PGN_PV,
    PGN_FIELDS
} PgnField;

typedef struct {
    bool fields[PGN_FIELDS];
    bool minimal;     /* no comments, and only the tags that are needed */
    bool uci_moves;   /* e2e4 in place of e4 */
    const char *site; /* or NULL */
} PgnDetail;

/* Of the game that `replay` has just followed, the first adds all, and the blank line after it. The
 * second adds only its result and the reason: "1-0 {White mates}". */
void pgn_add_game(const Replay *replay, const StoredGame *stored, const PgnDetail *detail,
                  Text *pgn);
void pgn_add_outcome(const Replay *replay, const StoredGame *stored, Text *text);
