/* Games of Go in the Smart Game Format. Nothing here reads or writes a file, and any bytes are safe
 * to read. */
#pragma once

#include "engine/game/book_format.h"
#include "games/go/rules/position.h"

/* Finds the first game of a collection from `*end` on, and sets `*start` to its '(' and `*end` to
 * just after its ')'; false if there is none. Text between games is skipped. A game that is cut
 * short runs to the end of the text, and is left for sgf_read to explain. */
bool sgf_next_game(const char *text, size_t size, size_t *start, size_t *end);

/* A BookFormat's `read_entry`: the main line of one game, which must be legal under `rules`,
 * superko included; the file's own komi and rules are ignored. Whatever play by turns cannot
 * express begins the line afresh from the board as it then is: setup stones, a move out of turn, or
 * play after two passes. The entry's `most_moves` counts the file's moves. */
bool sgf_read(const Rules *rules, BookEntry *entry, Opening *opening, Error *error);

typedef enum {
    SGF_COUNTED, /* on the board after the last move */
    SGF_DRAW,    /* without a count */
    SGF_ADJUDICATED,
    SGF_RESIGNATION,
    SGF_TIME,
    SGF_FORFEIT,
} SgfResult;

typedef struct {
    Move move;
    bool timed;
    double seconds_left; /* on the mover's clock after the move, if `timed` */
    const char *comment; /* or NULL */
} SgfMove;

/* Any string may be NULL, or hold any bytes. */
typedef struct {
    const char *names[2]; /* by side */
    const char *event, *round;
    const char *date; /* as 2026-07-29 */
    const char *comment;
    double main_seconds;  /* 0 without a clock */
    const char *overtime; /* the rest of the time control, in words */
    Go start;             /* with the rules and the komi */
    const SgfMove *moves; /* legal, by turns */
    size_t move_count;
    SgfResult result;
    uint8_t winner; /* the side that won without a count */
} SgfGame;

/* Adds one game, in whole lines of UTF-8. Games added one after another make a collection. */
void sgf_write(const SgfGame *game, Text *text);
