/* A game, as include/arena/plugin.h shows it to a plugin. */
#pragma once

#include "arena/plugin.h"
#include "engine/referee/entrant.h"

typedef struct {
    ArenaGame shown; /* first, so that its functions can find the rest */
    const Game *game;
    const Entrant *entrant;
    const Request *request;       /* while the plugin is to move; or NULL */
    size_t text_size;             /* of its buffers */
    const char *_Atomic overflow; /* what was too large for version 1, or NULL */
} PluginGame;

/* What version 1 of the header had room for. */
enum { PLUGIN_1_STATE_SIZE = 128, PLUGIN_1_TEXT_SIZE = 256, PLUGIN_1_ROLLS_MAX = 21 };

/* `rules` are those that the plugin sees, and must outlive the result. */
PluginGame plugin_game_for(const Entrant *entrant, const Rules *rules, uint32_t version);

static inline ArenaRoll plugin_roll(Chance chance) {
    return (ArenaRoll){(uint8_t)(chance.roll >> 8), (uint8_t)chance.roll, chance.weight};
}
