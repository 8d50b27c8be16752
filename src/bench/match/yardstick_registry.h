/* Every released built-in player, with a signature of how it played. */
#pragma once

#include <stdint.h>

typedef struct {
    const char *spec; /* with options that make it quick */
    const char *game;
    enum { THIS_GAME, EVERY_GAME } stands_for; /* a player without a heuristic needs only one */
    int positions;
    uint64_t signature;
} Yardstick;

/* It ends with a NULL `spec`. */
extern const Yardstick yardstick_registry[];
