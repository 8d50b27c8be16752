/* Backgammon in the JSON of Northwestern University's CS 393:
 *
 *     color = "black" | "white"          board = {"black": [15 cpos], "white": [15 cpos]}
 *     cpos  = "bar" | 1..24 | "home"     dice  = [a, b] | [a, a, a, a]
 *     turn  = [[cpos, cpos], ...]
 *
 * Points carry black's numbers for both colours. Readers ignore letter case, and accept NULL as a
 * value that is missing. Writers add compact text, without building a tree first. */
#pragma once

#include "base/json.h"
#include "engine/games/backgammon/backgammon.h"

/* An object's member, in any letter case; or NULL. */
json_t *class_member(const json_t *object, const char *key);

/* Whether `value` is the string `word`, in any letter case and with any spaces around it. */
bool class_is_word(const json_t *value, const char *word);

/* Sets the error "expected WHAT, not VALUE", and returns false. */
bool class_expected(const char *what, const json_t *value, Error *error);

/* A whole number in low..high, which may be written as 3.0. */
bool class_is_integer(const json_t *value, int64_t low, int64_t high, int64_t *number);

/* A configuration's member in low..high, written as a number or in a string. */
bool class_read_setting(const json_t *config, const char *key, uint16_t low, uint16_t high,
                        uint16_t *setting, Error *error);

bool class_read_color(const json_t *value, unsigned *side, Error *error);

/* `*point` is in the numbering of `side`. */
bool class_read_point(const json_t *value, unsigned side, unsigned *point, Error *error);

/* Fills only `checkers`, and asks only for 15 a side. */
bool class_read_checkers(const json_t *board, Backgammon *position, Error *error);

/* A board that could stand in a game. `*state` comes in as the rules' initial one. */
bool class_read_board(const json_t *board, unsigned side, State *state, Error *error);

bool class_read_dice(const json_t *value, Dice *roll, Error *error);

/* Fails only on the wrong shape. `*rule` is NULL, or why the steps are not even a Move. */
bool class_read_turn(const json_t *value, unsigned side, Move *move, const char **rule,
                     Error *error);

void class_write_color(unsigned side, Text *text);
void class_write_board(const Backgammon *position, Text *text);
void class_write_dice(Dice roll, Text *text);
void class_write_turn(unsigned side, Move move, Text *text);
