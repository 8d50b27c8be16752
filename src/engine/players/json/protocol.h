/* The messages between a referee and a player, one JSON value a line (see docs/players.md):
 *
 *     "name"                              {"name": string, "wants": [extra, ...]}
 *     {"start-game": [color, opponent]}   "okay"                 extras: "game", "seed",
 *                                                                        "options"
 *     {"take-turn": [position, dice]}     {"turn": move}         extras: "moves", "clocks",
 *                                                                        "history", "board"
 *     {"end-game": [position, won]}       "okay"                 extra:  "points"
 *
 * An extra is one more key in its message, and is sent only to a player that wants it. Positions,
 * dice and moves are in the game's JsonFormat (format.h). A turn may come with "score", "depth" and
 * "info", or be {"resign": true} or {"unavailable": reason}.
 *
 * A player that wants "many" is sent lists of messages, each with the "id" of its game. It answers
 * only take-turn, with that "id".
 *
 * Nothing here does input or output. */
#pragma once

#include "engine/players/json/format.h"
#include "engine/referee/player.h"

typedef enum {
    WANTS_GAME = 1,
    WANTS_SEED = 2,
    WANTS_MOVES = 4,
    WANTS_POINTS = 8,
    WANTS_CLOCKS = 16,
    WANTS_HISTORY = 32,
    WANTS_STAKES = 64, /* not a key: a player that does not want it sees the game without stakes */
    WANTS_OPTIONS = 128,
    WANTS_BOARD = 256,
    WANTS_MANY = 512,
} Wants;

enum { CONCURRENCY_DEFAULT = 256, INFO_SIZE_MAX = 16384 };

/* ---- The referee's side ---- */

/* Where a game's messages are written. Each is a line, or with WANTS_MANY a part of a batch. */
typedef struct {
    Text *text;
    Wants wants;
    uint64_t id;
} Address;

/* `moves` is scratch space from game_new_moves. */
void protocol_write_start(const Rules *rules, const GameStart *start, const PlayerOptions *options,
                          Address to);
void protocol_write_turn(const Game *game, const Request *request, Move *moves, Address to);
void protocol_write_end(const Game *game, const State *state, int points, Address to);

/* Makes a line of the messages of a batch, of which there is at least one. */
void protocol_end_batch(Text *batch);

typedef struct {
    char *name; /* to be freed */
    Wants wants;
    size_t concurrency; /* with WANTS_MANY */
} Greeting;

bool protocol_read_name(const json_t *reply, const Game *game, Greeting *greeting,
                        Violation *violation);
bool protocol_read_id(const json_t *answer, uint64_t *id, Violation *violation);

/* NULL, or the reason for which a turn is to be asked again later, which may be empty. */
const char *protocol_read_unavailable(const json_t *answer);

bool protocol_read_okay(const json_t *reply, const char *request, Violation *violation);
/* The reply's info is kept in `info`. */
bool protocol_read_turn(const json_t *answer, const Game *game, const State *state, Reply *reply,
                        Text *info, Violation *violation);

/* A move on its own, as a test driver gives it. Legality is left to the guard. */
bool protocol_read_move(const json_t *value, const Game *game, const State *state, Move *move,
                        Violation *violation);

/* ---- The player's side ---- */

typedef struct {
    enum { MESSAGE_NAME, MESSAGE_TURN, MESSAGE_START, MESSAGE_END } kind; /* the first that fits */
    GameStart start;  /* MESSAGE_START; its strings belong to the message */
    bool seeded;      /* `start.seed` was given */
    const char *game; /* or NULL */
    State state;      /* MESSAGE_TURN and MESSAGE_END */
    Roll roll;        /* MESSAGE_TURN, with dice; `state` has it unless the game is over */
    int points;       /* MESSAGE_END; 1 or -1 if they were not given */

    const json_t *clocks, *history; /* MESSAGE_TURN: for the two readers below, or NULL */
} Message;

/* `side` is the colour of the last start-game, which a position need not repeat. */
bool protocol_read_message(const json_t *message, const Rules *rules, unsigned side,
                           Message *request, Error *error);

/* The part of that which reads a position and its dice. */
bool protocol_read_position(const json_t *position, const json_t *dice, const Rules *rules,
                            unsigned side, Message *request, Error *error);

/* No player may be asked for a move in a finished game. If `request` does ask, and the game's
 * format has an answer to that, adds it and returns true. */
bool protocol_add_move_after_end(const Game *game, const Message *request, Text *text);

/* Adds a bare value. */
void protocol_add_name(const Game *game, const char *name, Wants wants, Text *line);
void protocol_add_reply(const Game *game, const State *state, const Reply *reply, Text *text);

/* `side` is the reader's own. Only the sender can judge a loss on time, so these clocks have a
 * margin that never runs out. */
bool extras_read_clocks(const json_t *value, unsigned side, Clocks *clocks, Error *error);

/* Plays the history into `record`, and fails unless it is legal and leads to `state`. */
bool extras_read_history(const json_t *value, const Rules *rules, const State *state,
                         GameRecord *record, Error *error);
