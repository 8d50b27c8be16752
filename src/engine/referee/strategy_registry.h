/* Every kind of player that a spec can name. */
#pragma once

#include "engine/referee/strategy.h"

/* NULL-terminated. */
extern const Strategy *strategy_registry[];

/* The strategy that a spec starts with, or NULL. */
const Strategy *strategy_of_spec(const char *spec);

/* NULL, with the nearest name in `error`, if there is no such strategy for `game`. */
const Strategy *strategy_find(const char *name, const Game *game, Error *error);
