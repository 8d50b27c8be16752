/* Money play with a doubling cube is about points, and the share of games won says little: a player
 * that never drops wins more games by it, and loses more points. */
#pragma once

#include "engine/game/registry.h"

#define MONEY_RANKS_NOTE                                                                           \
    "Ratings count games won, which misleads with a doubling cube: compare the points a game, or " \
    "play matches"

enum { MONEY_PAIRS_LEAST = 20 }; /* before a player is called stronger */

/* `game` may be NULL. */
static inline bool money_is_played(const Game *game) {
    return game && game->unstaked && game->most_points > 1;
}
