/* `arena verify` for a user's own game. It plays random games to their ends, which tries all that a
 * match would, and in each position also asks what a match would take on trust. */
#pragma once

#include "engine/game/verify.h"

/* Stops at the first fault, which is then the game's failure. */
Verification examine_game(const Rules *rules, uint64_t seed, uint64_t positions);
