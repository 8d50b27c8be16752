#include "base/error.h"
#include "base/str.h"
#include "engine/game/registry.h"
#include "engine/referee/entrant.h"

const Strategy *strategy_registry[MODULES_MAX * MODULE_PARTS_MAX];

/* Those that take options come first. */
__attribute__((constructor)) static void list_strategies(void) {
    size_t count = 0;
    for (int with_argument = 0; with_argument <= 1; with_argument++)
        for (const Module *const *module = modules; *module; module++)
            for (const Strategy *const *entry = (*module)->strategies; *entry; entry++)
                if (((*entry)->argument != NULL) == with_argument)
                    strategy_registry[count++] = *entry;
}

const Strategy *strategy_of_spec(const char *spec) {
    char name[SPEC_NAME_SIZE];
    option_split_spec(spec, name);
    const Strategy *const *entry = strategy_registry;
    while (*entry && !str_same_name(name, (*entry)->name))
        entry++;
    return *entry;
}

static bool plays(const Strategy *strategy, const Game *game) {
    return !strategy->game || game_is_built_in(game, strategy->game);
}

const Strategy *strategy_find(const char *name, const Game *game, Error *error) {
    const Strategy *strategy = strategy_of_spec(name);
    if (strategy && plays(strategy, game))
        return strategy;
    if (strategy) {
        error_set(error, ERROR_INPUT, "player \"%s\" plays only %s, not %s; see arena list",
                  strategy->name, strategy->game, game->name);
        return NULL;
    }
    Suggestion suggestion = {.typed = name};
    for (const Strategy *const *entry = strategy_registry; *entry; entry++)
        if (plays(*entry, game))
            suggest_offer(&suggestion, (*entry)->name);
    error_set(error, ERROR_INPUT, "unknown player \"%s\" for %s", name, game->name);
    if (strpbrk(name, "./"))
        error_append(error, "; for a program, write cmd:COMMAND, as in 'cmd:python3 bot.py'");
    else
        suggest_hint(&suggestion, error);
    return NULL;
}
