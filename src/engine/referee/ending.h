/* How a game ended. */
#pragma once

#include "engine/game/game.h"

/* The numbers go into games' hashes, and the names are stored. */
typedef enum __attribute__((packed)) {
    ENDING_RULES, /* the position is finished, in a game that does not say how */
    ENDING_FORFEIT,
    ENDING_REPETITION,
    ENDING_RESIGNATION,
    ENDING_TIME,
    ENDING_ADJUDICATED_LOSS,
    ENDING_ADJUDICATED_DRAW,
    ENDING_LENGTH,
    ENDING_OWN = 8, /* and up: the position is finished, in one of the ways that the game names */
    ENDINGS = 16,
} Ending;

/* Whether the game stopped in a position that is not finished. */
static inline bool ending_is_early(Ending ending) {
    return ending != ENDING_RULES && ending < ENDING_OWN;
}

/* "rules", "time", "checkmate", ...; NULL if the game, which may be NULL, has no such ending. */
const char *ending_name(const Game *game, Ending ending);

/* ENDING_RULES for NULL, or a name that it does not know. */
Ending ending_named(const Game *game, const char *name);
