/* A game, as include/arena/plugin.h shows it to a plugin. */
#pragma once

#include "arena/plugin.h"
#include "engine/referee/entrant.h"

typedef struct {
    ArenaGame shown; /* first, so that its functions can find the rest */
    const Game *game;
    const Entrant *entrant;
    const char *_Atomic overflow; /* what was too large for the header, or NULL */
} PluginGame;

PluginGame plugin_game_for(const Entrant *entrant);
