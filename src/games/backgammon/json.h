/* Backgammon in the JSON of Northwestern University's CS 393:
 *
 *     color = "black" | "white"          board = {"black": [15 cpos], "white": [15 cpos]}
 *     cpos  = "bar" | 1..24 | "home"     dice  = [a, b] | [a, a, a, a]
 *     turn  = [[cpos, cpos], ...]
 *
 * Points carry black's numbers for both colours. Readers ignore letter case, and accept NULL as a
 * value that is missing. Writers add compact text, without building a tree first. */
#pragma once

#include "engine/players/json/format.h"
#include "games/backgammon/rules/backgammon.h"

extern const JsonFormat class_format;

/* For players that want the cube: a board also has a "cube", a cube decision comes with the dice
 * [], and its answer is a word. */
extern const JsonFormat cube_json_format;

/* `*point` is in the numbering of `side`. */
bool class_read_point(const json_t *value, unsigned side, unsigned *point, Error *error);

/* Fills only `checkers`, and asks only for 15 a side. */
bool class_read_checkers(const json_t *board, Backgammon *position, Error *error);

/* Fails only on the wrong shape. `*rule` is NULL, or why the steps are not even a Move. */
bool class_read_turn(const Game *game, const State *state, const json_t *value, Move *move,
                     const char **rule, Error *error);

void class_write_board(const Backgammon *position, Text *text);
