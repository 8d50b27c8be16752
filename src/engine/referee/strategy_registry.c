#include "engine/referee/strategy_registry.h"

#include "base/str.h"
#include "base/suggest.h"
#include "engine/game/registry.h"

/* clang-format off */
#define EACH_STRATEGY(STRATEGY) \
    STRATEGY(random) \
    STRATEGY(greedy) \
    STRATEGY(minimax) \
    STRATEGY(mcts) \
    STRATEGY(perfect) \
    STRATEGY(td) \
    STRATEGY(td2) \
    STRATEGY(bop) \
    STRATEGY(gnubg) \
    STRATEGY(cmd) \
    STRATEGY(gtp) \
    STRATEGY(uci) \
    STRATEGY(plugin) \
    STRATEGY(tcp) \
    STRATEGY(driver) \
    STRATEGY(remote)
/* clang-format on */

#define DECLARE(name) extern const Strategy name##_strategy;
EACH_STRATEGY(DECLARE)

#define LIST(name) &name##_strategy,
const Strategy *const strategy_registry[] = {EACH_STRATEGY(LIST) NULL};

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
