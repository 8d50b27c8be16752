/* The accessories that ask the built-in net about a game with the cube. */
#pragma once

#include "engine/game/accessories.h"

/* In money or in the match's result, at the stakes of that roll. Cube actions have no luck. */
extern const LuckMeter cube_luck_meter;

/* Its equities and costs are normalized (equity.h). */
extern const Analyser cube_analyser;

/* For Accessories.rank. It also takes the game without the cube. */
bool cube_rank(const Game *game, const State *state, RankedMove *ranked, Error *error);
