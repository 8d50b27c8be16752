/* Reviews a backgammon move: how much equity it gave up against the best play, with both judged at
 * the same depth. */
#pragma once

#include "engine/game/accessories.h"

extern const Analyser td_analyser;
