/* Every game that arena knows. */
#pragma once

#include "engine/game/accessories.h"

/* NULL-terminated. */
extern const Game *const game_registry[];
extern const Accessories *const accessories_registry[];

/* Never NULL: for a game that has none, every member is. */
const Accessories *game_accessories(const Game *game);

/* NULL, with the nearest name in `error`, if there is no such game. */
const Game *game_find(const char *name, Error *error);
