/* Games of chess in Portable Game Notation: reading the lines of a book, and writing a record.
 * The texts that are read need no NUL, and may hold any bytes. */
#pragma once

#include "engine/games/chess/position.h"

/* Finds the first game at or after offset `*end` of a text of `length` bytes, and sets `*start` and
 * `*end` around it. False if none is left. It reads no moves, and whatever is neither a blank nor a
 * comment lands in some game, so that pgn_read can report it. */
bool pgn_next_game(const char *text, size_t length, size_t *start, size_t *end);

/* The main line of a game. `PgnLine line = {0}` is ready, and may be read into again and again. */
typedef struct {
    Chess start, end;
    Move *moves;
    size_t count, capacity;
} PgnLine;

/* Reads one game as pgn_next_game found it, stopping after `most_moves` (SIZE_MAX for all). On
 * failure `*lines_before` is how many lines of `text` come before the one at fault. A move after
 * the game has ended is an error, but repetitions are not looked for. */
bool pgn_read(const char *text, size_t length, bool is_960, size_t most_moves, PgnLine *line,
              size_t *lines_before, Error *error);

void pgn_line_free(PgnLine *line);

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
    const char *event, *site, *date, *round, *white, *black; /* a date is 2026.07.29 */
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
