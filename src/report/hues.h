/* Shares the palette's hues out among the players. */
#pragma once

#include "base/json.h"

/* `players` is from store_load_players, and is taken over. Returns an object from each name to the
 * index of its hue: in turn, each takes the one that is least used in its games. NULL for NULL. */
json_t *hues_assign(json_t *players);
