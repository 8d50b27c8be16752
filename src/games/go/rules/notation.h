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

/* These are returned by value, so that `go_move_text(position, move).text` can be an argument. */
typedef struct {
    char text[GO_SIZE_MAX * (GO_SIZE_MAX + 1) + sizeof "b ko=T19 passes=2 moves=65535"];
} GoPositionText;

typedef struct {
    char text[24];
} GoWord;

GoPositionText go_position_text(const Go *position);

/* Of `*position` only the rules are kept. The rows may stand apart by blanks instead of '/', and
 * Black is to move unless the text says otherwise. */
bool go_parse_position(const char *text, Go *position, Error *error);

/* It takes any 64 bits. */
GoWord go_move_text(const Go *position, Move move);

/* Fails only on text that is neither a point of this board nor a pass. */
bool go_parse_move(const Go *position, const char *text, Move *move, Error *error);

/* Half points as points: 7, 7.5 or -0.5. */
GoWord go_halves_text(int halves);

/* A margin as GTP and SGF write it: B+3.5, W+2 or 0. */
GoWord go_margin_text(int margin);

/* "Black" or "White". */
const char *go_side_name(unsigned side);

/* Refuses a position, set up by hand, in which a chain has no liberty. */
bool go_require_liberties(const Go *position, Error *error);

void go_draw(const Go *position, Text *picture);
