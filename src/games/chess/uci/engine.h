/* A running UCI engine, as a Player. After any failure it is ended, as every outside program is, so
 * a late `bestmove` can never be taken for the answer to another `go`. */
#pragma once

#include "engine/players/external_player.h"
#include "games/chess/uci/messages.h"
#include "games/chess/uci/options.h"

typedef struct {
    ExternalPlayer base;
    char name[PLAYER_NAME_SIZE]; /* from `id name`, or empty */
    bool ready;                  /* it has been started, and given its options */
    UciPosition position;
    UciSearch search;   /* the latest */
    size_t stray_moves; /* lines of `bestmove` that nothing had asked for */
} UciEngine;

/* A strategy's `prepare` and `release`. The first starts the engine once, to hear its options. */
bool uci_engine_prepare(Entrant *entrant, Error *error);
void uci_engine_release(void *shared);

/* The program starts when it is asked for its name. */
Player *uci_engine_create(const Entrant *entrant, Error *error);

/* Sends `commands`, and passes over lines until one starts with `answer`. It has the move time for
 * that `task`. */
bool uci_engine_ask(UciEngine *self, const char *commands, const char *task, const char *answer,
                    Violation *violation);
