/* Whether a built-in player still plays as it was released. It is asked for its moves in some fixed
 * positions, which takes a few milliseconds, and they are compared with the release's. */
#pragma once

#include "engine/referee/entrant.h"

typedef enum {
    YARDSTICK_UNLISTED, /* it has not been released for this game */
    YARDSTICK_AS_RELEASED,
    YARDSTICK_CHANGED,
} YardstickState;

/* `game` is a spec. `*signature`, a hash of the moves, is set unless the player is unlisted. */
YardstickState yardstick_check(const Strategy *strategy, const char *game, uint64_t *signature);
