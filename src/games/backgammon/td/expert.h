/* What the built-in nets do for arena: they play, measure luck, and review and rank moves. */
#pragma once

#include "engine/game/accessories.h"

/* The luck of a roll is the net's equity after the best play of that roll, less the mean of the
 * same over all the rolls that could have come. Its expectation is exactly zero however good the
 * net is and whoever plays. With the cube it is in money or in the match's result, at the stakes of
 * that roll, and cube actions have none. */
extern const LuckMeter td_luck_meter, cube_luck_meter;

/* A move's cost is the equity that it gave up against the best, with both judged at the same depth.
 * With the cube, equities are normalized. */
extern const Analyser td_analyser, cube_analyser;

/* For Accessories.rank, with or without the cube. */
bool cube_rank(const Game *game, const State *state, RankedMove *ranked, Error *error);
