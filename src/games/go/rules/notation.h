/* Go's positions, moves, scores and board as text.
 *
 * A move is a point as GTP writes it, such as D4, or "pass". A position is its rows from the top,
 * the side to move, and then ko=, passes= and moves= unless they are nothing:
 *
 *     ...../.XO../X.XO./.XO../..... w ko=B3 moves=9
 */
#pragma once

#include "base/number.h"
#include "games/go/rules/position.h"

void go_game_format_state(const Game *game, const State *state, char text[STATE_TEXT_SIZE]);

/* Of `*state` only the rules are kept. The rows may stand apart by blanks instead of '/', and
 * Black is to move unless the text says otherwise. */
bool go_game_parse_state(const Game *game, const char *text, State *state, Error *error);

/* It takes any 64 bits. */
MoveText go_move_text(const Go *position, Move move);

/* Fails only on text that is neither a point of this board nor a pass. */
bool go_parse_move(const Go *position, const char *text, Move *move, Error *error);

/* Half points as points: 7, 7.5 or -0.5. */
Phrase go_halves_text(int halves);

/* A margin as GTP and SGF write it: B+3.5, W+2 or 0. */
Phrase go_margin_text(int margin);

/* "Black" or "White". */
const char *go_side_name(unsigned side);

/* Refuses a position, set up by hand, in which a chain has no liberty. */
bool go_require_liberties(const Go *position, Error *error);

void go_game_draw(const Game *game, const State *state, Text *picture);
