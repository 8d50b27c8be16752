/* Comes before each game's source in the extension. That has no referee, so it does without the
 * loops that a game would compile one into. */
#pragma once

#include "games/common/table.h"

#undef GAME_LOOPS
#define GAME_LOOPS(table) static const GameLoops table##_loops[2];
