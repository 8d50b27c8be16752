/* Tries a player before it is entered: from positions whose rules are often got wrong, and then in
 * whole games against `random`, on both sides. */
#pragma once

#include "engine/referee/referee.h"

enum { PLAYER_CHECK_FAULTS_MAX = 3 };

typedef struct {
    Violation violation;
    State state; /* where it was to move, if `violation.position` is not empty */
} Fault;

typedef struct {
    char name[PLAYER_NAME_SIZE]; /* as the player gives it */
    uint64_t games;
    uint64_t moves; /* the player's own legal ones */
    double slowest; /* seconds for one of them */
    size_t fault_count;
    Fault faults[PLAYER_CHECK_FAULTS_MAX]; /* it stops at the last */
} PlayerCheck;

/* Returns false if the checked could not be held, as when the player never starts. */
bool player_check_run(const char *spec, const Rules *rules, const EntrantSettings *settings,
                      uint64_t seed, uint64_t games, PlayerCheck *checked, Error *error);
