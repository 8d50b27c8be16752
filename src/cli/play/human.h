/* One game at the terminal: a person against a player, or against another person. */
#pragma once

#include "cli/command.h"
#include "engine/referee/lone_player.h"

typedef struct {
    Rules rules;
    LonePlayer opponent; /* zeroed if that is a person too */
    GameLoader *loader;
    EntrantSettings settings;
    uint64_t seed;
    unsigned person_side; /* against a player */
    bool has_position;    /* which is `rules.initial` */
} PlaySetup;

/* Takes what the flags say and asks for the rest. Returns false, with no error, if the person
 * leaves. The opponent's seat needs closing either way. */
bool play_setup(PlaySetup *setup, const Args *args, Error *error);

/* Plays until the game ends or the person leaves. */
bool play_play(PlaySetup *setup, Error *error);

/* The spec of a strong player that is quick enough to wait for. */
const char *play_expert(const Rules *rules);
