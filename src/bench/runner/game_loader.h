/* Finds the Rules for any spec of a game, and owns those that are a user's own: each is loaded
 * once, and lasts with its processes until the loader is freed. Rules only borrow.
 *
 * The standard spelling of such a game is its name, its options and a hash of its files, as in
 * "hex:size=5,files=1f0c93aa". Whatever tells games apart by their spelling therefore keeps results
 * under changed rules apart, and nothing can be loaded from a spelling alone. */
#pragma once

#include "engine/game/rules.h"

typedef struct GameLoader GameLoader;
typedef struct Spawner Spawner;

/* With no `spawner` it starts its own for the first program, when there must be one thread. */
NEVER_NULL GameLoader *game_loader_new(Spawner *spawner);
void game_loader_free(GameLoader *loader);

/* Whether `spec` is cmd:COMMAND or plugin:PATH. */
bool game_loader_is_source(const char *spec);

/* Where the options at the end of such a spec start, at their colon; or NULL. */
const char *game_loader_find_options(const char *spec);

/* rules_parse, for those too. Relative paths start in `directory`, which may be NULL. A NULL
 * `loader` loads nothing. If only the game's first position is at fault, `rules` is filled in. */
bool game_loader_rules(GameLoader *loader, const char *spec, const char *directory, Rules *rules,
                       Error *error);

/* The same for a game whose standard spelling was `expected`. It fails if its files have changed
 * since, unless their hash `is_guessed` and the caller goes by stored games. */
bool game_loader_rules_again(GameLoader *loader, const char *source, const char *directory,
                             const char *expected, bool is_guessed, Rules *rules, Error *error);

/* rules_are_sound, for every game that has been loaded. */
bool game_loader_all_sound(const GameLoader *loader, Error *error);
