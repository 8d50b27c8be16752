/* The luck of a backgammon roll: the built-in evaluator's equity after the best play of that roll,
 * less the mean of the same over all the rolls that could have come. Its expectation is exactly
 * zero however good the evaluator is and whoever plays, and it is the same on every CPU. */
#pragma once

#include "engine/game/accessories.h"

extern const LuckMeter td_luck_meter;
