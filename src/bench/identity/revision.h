/* A player's revision: what may change about it while its fingerprint does not.
 *
 * It is a JSON object with a hash for each part. An outside player's parts are its imports
 * (bench/identity/files.h). A built-in has none, and goes by its edition. A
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
