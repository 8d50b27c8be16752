/* Games of chess in Portable Game Notation: reading the lines of a book, and writing a record.
 * The texts that are read need no NUL, and may hold any bytes. */
#pragma once

#include "engine/game/book_format.h"
#include "games/chess/rules/position.h"

/* Finds the first game at or after offset `*end` of a text of `length` bytes, and sets `*start` and
 * `*end` around it. False if none is left. It reads no moves, and whatever is neither a blank nor a
 * comment lands in some game, so that pgn_read can report it. */
bool pgn_next_game(const char *text, size_t length, size_t *start, size_t *end);

/* A BookFormat's `read_entry`: the main line of one game as pgn_next_game found it. A move after
 * the game has ended is an error, but repetitions are not looked for. */
bool pgn_read(const Rules *rules, BookEntry *entry, Opening *opening, Error *error);

typedef enum { PGN_NO_RESULT, PGN_WHITE_WINS, PGN_BLACK_WINS, PGN_DRAW } PgnResult;

typedef enum {
    PGN_UNTERMINATED,
    PGN_BY_POSITION, /* whichever ending the last position has */
    PGN_BY_REPETITION,
    PGN_BY_ADJUDICATION,
    /* These are the doing of the game's `culprit`. */
    PGN_BY_RESIGNATION,
    PGN_BY_TIME,
    PGN_BY_ILLEGAL_MOVE,
    PGN_BY_DISCONNECTION,
    PGN_BY_STALL,
} PgnTermination;

/* A move and what is known of it. All but `move` may be left zero. */
typedef struct {
    Move move;
    enum { PGN_UNSCORED, PGN_CENTIPAWNS, PGN_MATE } unit;
    int32_t score; /* the mover's; a mate is in whole moves as in UCI, negative if it is mated */
    int32_t depth, selective_depth;
    uint64_t nodes;
    double seconds;
    bool timed, from_book;
} PgnMove;

typedef struct {
    const char *name; /* letters, digits and _, from the program and never from a user */
    const char *value;
} PgnTag;

/* The strings may hold anything. One that is NULL is written as unknown, or left out. */
typedef struct {
    const char *event, *date, *round, *white, *black; /* a date is 2026.07.29 */
    const char *time_control;
    const PgnTag *more_tags;
    size_t more_tag_count;
    Chess start;
    const PgnMove *moves;
    size_t move_count;
    PgnResult result;
    PgnTermination termination;
    unsigned culprit;         /* a side */
    const char *illegal_move; /* as the culprit wrote it */
} PgnGame;

/* Adds the game and the blank line after it. If one of its moves is illegal it adds nothing. */
bool pgn_write(const PgnGame *game, Text *pgn, Error *error);

/* Adds only its result and the reason: "1-0 {White mates}". `last` is where its moves lead. */
void pgn_write_outcome(const PgnGame *game, const Chess *last, Text *text);
