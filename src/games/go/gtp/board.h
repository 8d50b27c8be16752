/* A GTP engine keeps its own board, and no command sets a position. This keeps that board in step
 * with the referee's. */
#pragma once

#include "games/go/gtp/conversation.h"
#include "games/go/rules/position.h"

/* What the engine has been told. */
typedef struct {
    bool set_up; /* false makes the next update begin with clear_board */
    uint64_t seed;
    Go start;
    Move moves[GO_LENGTH_MAX];
    size_t count;
} GtpBoard;

/* Sends the moves that the engine lacks, or else the whole game. */
bool gtp_board_update(GtpBoard *board, GtpEngine *engine, const Request *request,
                      Violation *violation);
