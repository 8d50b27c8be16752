/* The rule checker of Go, which shares no logic with the generator. */
#pragma once

#include "games/go/rules/position.h"

/* NULL if `move`, which may be any 64 bits, is legal apart from superko; or else the rule that it
 * breaks. */
const char *go_check(const Go *position, Move move);

/* For a position that was set up by hand: a move on a stone whose chain has no liberty, or 0. */
Move go_find_breathless(const Go *position);
