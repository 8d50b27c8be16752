/* The lines that make up a turn in UCI: `position` and `go` to the engine, and `info` back. Each
 * reader is given what follows the line's first word, and each writer adds a whole line. */
#pragma once

#include "engine/game/rules.h"
#include "engine/referee/player.h"

/* The `position` of a game so far. It is kept between turns, so that only new moves are spelt.
 * `UciPosition position = {0}` is ready. */
typedef struct {
    Text line; /* without its end */
    State start, reached;
    Move *moves;
    size_t count, capacity;
} UciPosition;

void uci_write_position(UciPosition *position, const Game *game, const Request *request,
                        Text *text);
void uci_position_free(UciPosition *position);

/* Plays it into `record`. A caller may play on past a draw, and the record then starts there. */
bool uci_read_position(const char *rest, const Rules *rules, GameRecord *record, Error *error);

/* `side` is to move. Where `clocks` is NULL or sets it no limit, it gets a tenth of a second. */
void uci_write_go(const Clocks *clocks, unsigned side, Text *text);

/* Returns whether the move must be held back until `stop` or `ponderhit`. Only the sender can judge
 * a loss on time, so these clocks have a margin that never runs out. */
bool uci_read_go(const char *rest, Clocks *clocks);

/* What an engine has said of one search. It starts zeroed. */
typedef struct {
    uint64_t nodes;
    int32_t score;                  /* as in a Reply */
    int16_t depth, selective_depth; /* of that score */
    bool scored;
    bool exact; /* the score is no mere bound */
} UciSearch;

/* Keeps the latest score of the best line, and prefers an exact one. */
void uci_read_info(const char *rest, UciSearch *search);

/* Adds nothing for a reply with no score. */
void uci_write_info(const Reply *reply, Text *text);
