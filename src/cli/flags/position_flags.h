/* The flags that name a position: --game, --position, --after and --dice. */
#pragma once

#include "cli/command.h"
#include "engine/game/rules.h"
#include "engine/referee/record.h"

extern const Flag position_flags[];

/* `record` is the game from --position on. On success it needs record_free. */
bool position_from_args(const Args *args, Rules *rules, GameRecord *record, Error *error);

/* Prints the game's picture of the board. */
void position_print(const Game *game, const State *state);
