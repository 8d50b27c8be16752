/* How the protocol writes a game's positions, dice and moves. Unless the game has a format among
 * its accessories, they are its own text, in strings, and the dice are []. */
#pragma once

#include "base/json.h"
#include "engine/game/accessories.h"
#include "engine/game/rules.h"

struct JsonFormat {
    /* Each adds one bare value. */
    void (*add_position)(const Game *game, const State *state, Text *text);
    void (*add_dice)(const Game *game, const State *state, Text *text);
    void (*add_move)(const Game *game, const State *state, Move move, Text *text);

    /* `side` is to move, if the position does not say. */
    bool (*read_position)(const Rules *rules, const json_t *value, unsigned side, State *state,
                          Error *error);
    /* Optional: for a format whose positions leave the dice out. */
    bool (*read_dice)(const json_t *value, Roll *roll, Error *error);
    /* Fails only on the wrong shape. `*rule` is NULL, or why no Move can express what was read. */
    bool (*read_move)(const Game *game, const State *state, const json_t *value, Move *move,
                      const char **rule, Error *error);

    /* Optional: for a format whose referees ask for a move in a finished game. */
    void (*add_move_after_end)(const Game *game, const State *finished, Roll roll, Text *text);
};

const JsonFormat *format_of(const Game *game);

/* Adds `string` in quotes. */
void format_add_string(const char *string, Text *text);

/* A side as "black" or "white", which is the same in every format. */
void format_add_color(unsigned side, Text *text);
bool format_read_color(const json_t *value, unsigned *side, Error *error);
