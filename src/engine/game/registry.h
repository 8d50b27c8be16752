/* Every game that arena knows. */
#pragma once

#include "engine/game/game.h"

/* NULL-terminated. */
extern const Game *const game_registry[];

/* NULL, with the nearest name in `error`, if there is no such game. */
const Game *game_find(const char *name, Error *error);
