/* Every game that arena knows. The general code names none: each comes from a Module. */
#pragma once

#include "base/file.h"
#include "engine/game/accessories.h"

/* These are defined by the layers that use them. */
struct Strategy;
struct Command;
struct Page;
struct ReportData;

enum { MODULES_MAX = 64, MODULE_PARTS_MAX = 16 };

/* What one folder adds to arena. Any member may be left out. */
typedef struct {
    const Accessories *game;
    const Accessories *variants[MODULE_PARTS_MAX];
    const struct Strategy *strategies[MODULE_PARTS_MAX];
    const struct Command *commands[MODULE_PARTS_MAX];
    void (*report_section)(struct Page *page, const struct ReportData *data);
} Module;

/* The program supplies this list. It ends with NULL, as does the list of their games. */
extern const Module *const modules[];
extern const Game *game_registry[MODULES_MAX];

/* The module of a game that has only a board to draw, `name`/board.js, and those accessories. */
#define GAME_MODULE(name, ...)                                                                     \
    EMBED_TEXT(name##_script, "src/games/" #name "/board.js");                                     \
    const Module name##_module = {                                                                 \
        .game = &(const Accessories){.game = &name##_game, .script = name##_script, __VA_ARGS__}}

/* The game of a command that is given none. */
static inline const char *game_default_name(void) {
    return game_registry[0] ? game_registry[0]->name : "";
}

/* The built-in table, perhaps a variant, that a stored spec names; or NULL. It loads nothing. */
const Game *game_of_spec(const char *spec);

/* Never NULL: for a game that has none, every member is. A variant has its own. */
const Accessories *game_accessories(const Game *game);
const Accessories *game_accessories_by_spec(const char *spec);

/* What the stakes are called in a stored run's game. */
const char *game_stakes_name(const char *spec);

typedef struct {
    char text[128];
} GameNames;

/* For a message: the games whose accessories pass `test`, joined by "or". */
GameNames game_names_with(bool (*test)(const Accessories *accessories));

/* NULL, with the nearest name in `error`, if there is no such game. */
const Game *game_find(const char *name, Error *error);

/* Whether it is the built-in game of that name, and not a user's own that is called the same. */
bool game_is_built_in(const Game *game, const char *name);

/* A user's own game may have any name, even a built-in's. What marks its standard spelling is a
 * last option that no built-in game has. */
#define OWN_SPEC_KEY "files"

static inline bool own_spec_is(const char *spec) {
    return strstr(spec, ":" OWN_SPEC_KEY "=") || strstr(spec, "," OWN_SPEC_KEY "=");
}
