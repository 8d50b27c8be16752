/* A player's revision: what may change about it while its fingerprint does not.
 *
 * It is a JSON object with a hash for each part. An outside player's parts are its imports
 * (bench/match/imports.h). A built-in has none while it plays as released
 * (bench/match/yardstick.h), and one that was never released goes by arena's own executable. A
 * player with no parts has no revision, nor has one with a version, which has the last word. No
 * outside program is run. */
#pragma once

#include "bench/match/run.h"

/* Fills in both players' revisions. */
void revision_note(Run *run);

/* Remembers revisions, for a player's many runs. `Revisions known = {0}` is empty and ready. */
typedef struct {
    json_t *found;
} Revisions;

/* The revision that the player has now, or NULL. It lasts as long as `known`. */
const char *revision_find(Revisions *known, const MatchSpec *spec, Role role);
void revisions_free(Revisions *known);

typedef enum {
    REVISION_SAME,
    REVISION_UNKNOWN, /* the older records nothing to compare with */
    REVISION_DATA,    /* only files that the player itself may have written differ */
    REVISION_CHANGED,
} RevisionChange;

/* Either revision may be NULL. Adds the parts that differ to `parts`, as "eval.py, book.txt". */
RevisionChange revision_compare(const char *before, const char *now, Text *parts);
