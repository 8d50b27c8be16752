/* Matches under one seed have the same openings and dice, so a player that those happen to suit is
 * lucky in all of its matches at once. More opponents do not average that out. */
#pragma once

#include "bench/standings.h"

/* Before standings_rate: makes a player's k matches under one seed worth as much as one, which is
 * the worst case. A match that is the only one of either player keeps its worth, since it alone
 * rates that player. */
void shared_seeds_discount(Standings *standings);
