/* Makes players out of `rev` and `build`, before they are inspected. Where a player is built:
 *
 *     with a rev                                 in a copy of that commit, which is cached
 *     without, in a folder that git tracks       in a copy of the working tree, likewise
 *     in any other, a pattern's or a sandbox's   in that folder, once for a Builder
 *
 * A player in a copy gets the copy's folder as its `directory`, and keeps its own as `source`. One
 * with a rev has it resolved, and takes its name from the commit. A copy that a player has written
 * to is made afresh. */
#pragma once

#include "bench/plan/plan.h"
#include "bench/run/event.h"

/* It is ready once the first three are set. */
typedef struct {
    Spawner *spawner;
    const Sink *sink;     /* told of each build */
    const char *database; /* which no sandbox may show; or NULL */
    Map results;          /* of each build so far */
    Map commands;         /* that have built each player in place */
    Role culprit;         /* after a failure: whose own files were at fault, or ROLE_NONE */
} Builder;

/* `player` is to be `role` in a match with these settings. A NULL `builder` does nothing. */
bool builder_prepare(Builder *builder, PlayerPlan *player, Role role, const Plan *match,
                     Error *error);

/* Both players. B goes first, so that A is not blamed for a build that could never work. */
bool builder_prepare_match(Builder *builder, Plan *match, Error *error);

/* For a match that was prepared earlier or on another machine: makes its copies again, if they are
 * not there. */
bool builder_restore(const Builder *builder, const Plan *match, Error *error);

/* Whether both prepared players are of one commit. A working tree with no change counts. */
bool builder_same_commit(const Plan *match);

void builder_free(Builder *builder);
