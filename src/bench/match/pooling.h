/* The rule by which several runs of two players become one result. See bench/match/standings.h. */
#pragma once

#include "bench/match/standings.h"

/* Drops the runs whose games another holds, and pools the rest, each pairing from the side of its
 * later player. The pairings are in the order of pooling_by_players. */
void pooling_pool(Standings *standings);

/* For qsort and bsearch of Pairings. */
int pooling_by_players(const void *left, const void *right);

/* The same result from the other player's side. */
Pairing pooling_turn(Pairing pairing);
