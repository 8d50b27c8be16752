/* The flags that name a position: --game, --position, --after and --dice. */
#pragma once

#include "cli/command.h"
#include "engine/game/rules.h"

extern const Flag position_flags[];

bool position_from_args(const Args *args, Rules *rules, State *state, Error *error);

/* Prints the game's picture of the board. */
void position_print(const Game *game, const State *state);
