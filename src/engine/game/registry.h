/* Every game that arena knows. */
#pragma once

#include "engine/game/accessories.h"

/* NULL-terminated. */
extern const Game *const game_registry[];
extern const Accessories *const accessories_registry[];

/* The game of `arena bot` and `arena turn` when none is named. */
static inline const Game *game_default(void) {
    return game_registry[0];
}

/* The built-in table, perhaps a variant, that a stored spec names; or NULL. It loads nothing. */
const Game *game_of_spec(const char *spec);

/* Never NULL: for a game that has none, every member is. A variant has its own. */
const Accessories *game_accessories(const Game *game);
const Accessories *game_accessories_by_spec(const char *spec);

typedef struct {
    char text[128];
} GameNames;

/* For a message: the games whose accessories pass `test`, as "nim or kalah". */
GameNames game_names_with(bool (*test)(const Accessories *accessories));

/* NULL, with the nearest name in `error`, if there is no such game. */
const Game *game_find(const char *name, Error *error);

/* Whether it is the built-in game of that name, and not a user's own that is called the same. */
bool game_is_built_in(const Game *game, const char *name);
