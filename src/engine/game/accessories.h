/* What only some games have, beyond their rules. General code asks game_accessories for these, and
 * never tests which game it has. Any member but the first may be NULL. */
#pragma once

#include "engine/game/game.h"

/* Each is defined by the layer that uses it. */
typedef struct JsonFormat JsonFormat; /* engine/protocols/json/format.h */

typedef struct {
    const Game *game;
    const JsonFormat *json_format; /* for outside players, in place of the game's own text */
} Accessories;
