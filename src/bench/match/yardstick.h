/* Whether a built-in player still plays as it was released. It is asked for its moves in some fixed
 * positions, which takes a few milliseconds, and they are compared with the release's. */
#pragma once

#include "engine/referee/entrant.h"

typedef enum {
    YARDSTICK_UNLISTED, /* it has not been released for this game */
    YARDSTICK_AS_RELEASED,
    YARDSTICK_CHANGED,
} YardstickState;

/* A released built-in player, with a signature of how it played. */
typedef struct {
    const char *spec; /* with options that make it quick */
    const char *game;
    enum { THIS_GAME, EVERY_GAME } stands_for; /* a player without a heuristic needs only one */
    int positions;
    uint64_t signature;
} Yardstick;

/* Every one. It ends with a NULL `spec`. */
extern const Yardstick yardstick_registry[];

/* `game` is a spec. `*signature`, a hash of the moves, is set unless the player is unlisted. */
YardstickState yardstick_check(const Strategy *strategy, const char *game, uint64_t *signature);
