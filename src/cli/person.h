/* One game at the terminal: a person against a player, or against another person. */
#pragma once

#include "cli/command.h"
#include "engine/referee/guard.h"

typedef struct {
    Rules rules;
    LonePlayer opponent; /* zeroed if that is a person too */
    GameLoader *loader;
    EntrantSettings settings;
    const char *adviser; /* the spec of the player that gives hints */
    uint64_t seed;
    unsigned person_side; /* against a player */
    bool has_position;    /* which is `rules.initial` */
} PlaySetup;

/* Plays until the game ends or the person leaves. */
bool person_play(PlaySetup *setup, Error *error);

enum { ANSWER_SIZE = 1024 };

/* Asks, and reads one line of stdin, without the spaces around it. Returns false if the person has
 * left: the input has ended, or they typed quit. */
PRINTF_LIKE(2) bool prompt_ask(char answer[ANSWER_SIZE], const char *format, ...);
