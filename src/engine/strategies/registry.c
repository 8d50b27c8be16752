#include "engine/strategies/registry.h"

#include "base/str.h"
#include "base/suggest.h"

/* clang-format off */
#define EACH_STRATEGY(STRATEGY) \
    STRATEGY(random) \
    STRATEGY(greedy) \
    STRATEGY(minimax) \
    STRATEGY(mcts) \
    STRATEGY(perfect) \
    STRATEGY(td) \
    STRATEGY(bop) \
    STRATEGY(gnubg) \
    STRATEGY(cmd) \
    STRATEGY(plugin) \
    STRATEGY(tcp) \
    STRATEGY(driver) \
    STRATEGY(remote)
/* clang-format on */

#define DECLARE(name) extern const Strategy name##_strategy;
EACH_STRATEGY(DECLARE)

#define LIST(name) &name##_strategy,
const Strategy *const strategy_registry[] = {EACH_STRATEGY(LIST) NULL};

const Strategy *strategy_find(const char *name, const Game *game, Error *error) {
    Suggestion suggestion = {.typed = name};
    for (const Strategy *const *entry = strategy_registry; *entry; entry++) {
        const Strategy *strategy = *entry;
        const bool fits = !strategy->game || str_equal(strategy->game, game->name);
        if (str_same_name(name, strategy->name)) {
            if (!fits)
                error_set(error, ERROR_INPUT, "player \"%s\" plays only %s, not %s; see arena list",
                          strategy->name, strategy->game, game->name);
            return fits ? strategy : NULL;
        }
        if (fits)
            suggest_offer(&suggestion, strategy->name);
    }
    error_set(error, ERROR_INPUT, "unknown player \"%s\" for %s", name, game->name);
    suggest_hint(&suggestion, error);
    return NULL;
}
