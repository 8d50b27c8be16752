/* Games of Go in the Smart Game Format. Nothing here reads or writes a file, and any bytes are safe
 * to read. */
#pragma once

#include "engine/games/go/position.h"

/* One game of a collection. */
typedef struct {
    const char *text; /* from its '(' */
    size_t length;    /* to its ')', or to the end of the collection if it is cut short */
    size_t line;      /* the line feeds before it */
} SgfSpan;

/* Moves `*game`, which starts as {0}, on to the next game of `text`; false if there is none. Text
 * between games is skipped. A broken game is still found, and left for sgf_read to explain. */
bool sgf_next_game(const char *text, size_t length, SgfSpan *game);

/* A start and legal moves from it, by turns. */
typedef struct {
    Go start;
    Move *moves;
    size_t count;
} SgfLine;

/* Reads the main line of one game, which must be legal under `rules`, superko included; the file's
 * own komi and rules are ignored. Whatever play by turns cannot express begins the line afresh from
 * the board as it then is: setup stones, a move out of turn, or play after two passes.
 *
 * The caller frees `line->moves`. On failure there are none, and `*error_line` is the number of
 * line feeds in the game before the fault. */
bool sgf_read(const char *text, size_t length, GoRules rules, SgfLine *line, size_t *error_line,
              Error *error);

typedef enum {
    SGF_UNFINISHED,
    SGF_COUNTED, /* on the board after the last move */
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
    uint8_t winner; /* the side that won by resignation, time or forfeit */
} SgfGame;

/* Adds one game, in whole lines of UTF-8. Games added one after another make a collection. */
void sgf_write(const SgfGame *game, Text *text);
