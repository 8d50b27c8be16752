/* A player's revision: what may change about it while its fingerprint does not.
 *
 * It is a JSON object with a hash for each part. An outside player's parts are its imports
 * (bench/identity/files.h). A built-in has none while it plays as released
 * (bench/identity/revision.h), and one that was never released goes by arena's own executable. A
 * player with no parts has no revision, nor has one with a version, which has the last word. No
 * outside program is run. */
#pragma once

#include "bench/plan/plan.h"

/* The revision that the player has now, or NULL. `known` remembers them, for a player's many runs,
 * and the result lasts as long as it does. */
const char *revision_find(Map *known, const Plan *plan, Role role);

typedef enum {
    REVISION_SAME,
    REVISION_UNKNOWN, /* the older records nothing to compare with */
    REVISION_DATA,    /* only files that the player itself may have written differ */
    REVISION_CHANGED,
} RevisionChange;

/* Either revision may be NULL. Adds the parts that differ to `parts`, as "eval.py, book.txt". */
RevisionChange revision_compare(const char *before, const char *now, Text *parts);

/* ---- Built-in players ----
 * Whether a built-in player still plays as it was released. It is asked for its moves in some fixed
 * positions, which takes a few milliseconds, and they are compared with the release's. */

typedef enum {
    YARDSTICK_UNLISTED, /* it has not been released for this game */
    YARDSTICK_AS_RELEASED,
    YARDSTICK_CHANGED,
} YardstickState;

/* `game` is a spec. `*signature`, a hash of the moves, is set unless the player is unlisted. */
YardstickState yardstick_check(const Strategy *strategy, const char *game, uint64_t *signature);
