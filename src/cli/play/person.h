/* A person at the keyboard, as a Player. One who leaves fails the turn with CAUSE_CANCELLED. */
#pragma once

#include "engine/referee/lone_player.h"

/* What the people in one game share. The first four members are the caller's to fill. */
typedef struct {
    const Rules *rules;
    const char *adviser_spec; /* the player that gives hints */
    uint64_t seed;            /* of the hints */
    bool shared;              /* by two people */

    bool typed; /* the latest move of a person was typed, and not a forced pass */
    bool left;
    uint32_t *choices; /* for each typed move, how many moves came before it */
    size_t choice_count, choice_capacity;
    LonePlayer adviser; /* opened by the first hint */
} Keyboard;

void keyboard_free(Keyboard *keyboard);

/* An entrant for either side, or both. It needs no closing. */
Entrant person_entrant(Keyboard *keyboard);

void person_print_help(const Game *game);
