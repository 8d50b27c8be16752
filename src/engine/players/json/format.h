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

    /* Optional: the extra that a player wants if it decides about the stakes itself. */
    const char *stakes_extra;

    /* Optional: for a format whose referees ask for a move in a finished game. */
    void (*add_move_after_end)(const Game *game, const State *finished, Roll roll, Text *text);
};

const JsonFormat *format_of(const Game *game);

/* Adds `string` in quotes. */
void format_add_string(const char *string, Text *text);

/* A side as "black" or "white", which is the same in every format. */
void format_add_color(unsigned side, Text *text);
bool format_read_color(const json_t *value, unsigned *side, Error *error);

/* ---- Reading JSON as people's programs write it ----
 * In any letter case, and with 3.0 for 3. Each function accepts NULL as a value that is missing. */

/* An object's member, in any letter case; or NULL. */
json_t *lenient_member(const json_t *object, const char *key);

/* Whether `value` is the string `word`, in any letter case and with any spaces around it. */
bool lenient_is_word(const json_t *value, const char *word);

/* Sets the error "expected WHAT, not VALUE", and returns false. */
bool lenient_expected(const char *what, const json_t *value, Error *error);

/* A whole number in low..high, which may be written as 3.0. */
bool lenient_is_integer(const json_t *value, int64_t low, int64_t high, int64_t *number);

/* A configuration's member in low..high, written as a number or in a string. */
bool lenient_read_setting(const json_t *config, const char *key, uint16_t low, uint16_t high,
                          uint16_t *setting, Error *error);
