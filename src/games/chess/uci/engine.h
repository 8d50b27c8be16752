/* `uci:COMMAND`: a chess engine as a Player. After any failure it is ended, as every outside
 * program is, so a late `bestmove` can never be taken for the answer to another `go`. */
#pragma once

#include "engine/players/external_player.h"
#include "games/chess/uci/messages.h"
#include <regex.h>

/* The last line of a search that matches. */
typedef struct {
    regex_t pattern;
    Text line;
} KeptLine;

typedef struct {
    ExternalPlayer base;
    char name[PLAYER_NAME_SIZE]; /* from `id name`, or empty */
    bool ready;                  /* it has been started, and given its options */
    UciPosition position;
    UciSearch search;   /* the latest */
    size_t stray_moves; /* lines of `bestmove` that nothing had asked for */
    size_t lines_heard; /* in this turn */
    Text lines;         /* for the reply: the one that gave `search`, and then those of `kept` */
    Text last_line;     /* the latest that has a score for the best line */
    VECTOR(KeptLine) kept;
    Text pv_flaw; /* the first in this turn, in words, even if it is only one of a mate */
    bool bad_pv;  /* it has had another than of a mate in this turn */
    bool in_turn; /* so that `position` is the one that it is searching */
    bool keeps_score_line;
} UciEngine;

/* Something that an engine did wrong, but loses no game by. */
typedef struct {
    const char *text;
    const char *line;     /* the engine's own, or NULL */
    const char *position; /* with `line`: the command that it was searching from */
    bool of_mate;         /* as in a PvFlaw */
} UciWarning;

/* For a command that comments on every engine of the process, as they play. */
typedef struct {
    void (*warn)(void *context, const UciWarning *warning); /* from any thread; or NULL */
    void *context;
    int64_t pause; /* milliseconds before each game */
} UciWatcher;

/* To be called while no engine plays. */
void uci_watch(UciWatcher wanted);

/* The strategy's `try_manners`: each part of UCI that a match relies on. */
bool uci_try_manners(const Entrant *entrant, Manners *manners, Error *error);

/* Its `serve`. As UCI asks, it passes over what it does not know; a position that it cannot read is
 * reported in an `info string`. */
bool uci_serve(struct Bot *bot, int input, int output, Error *error);

/* Sends `commands`, and passes over lines until one starts with `answer`. It has the move time for
 * that `task`. */
bool uci_engine_ask(UciEngine *self, const char *commands, const char *task, const char *answer,
                    Violation *violation);

/* In no opening book, and with Black to move. */
#define UCI_MIDDLEGAME                                                                             \
    "fen r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 b - - 0 10"

typedef enum { UCI_NODES, UCI_DEPTH } UciLimit;
typedef enum { UCI_OBEYED, UCI_IGNORED, UCI_BROKE_DOWN } UciObedience;

/* Has it make two short searches. An engine that does not report its nodes, or its depth, is taken
 * to obey. Otherwise `violation` says what it did. */
UciObedience uci_engine_try_limit(UciEngine *self, UciLimit limit, Violation *violation);
