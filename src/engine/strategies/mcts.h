/* `mcts`: Monte Carlo tree search by the UCT rule, with random playouts, so it needs no heuristic.
 * Chance has nodes of its own, and results that are proven are backed up exactly. Its tree stops
 * growing at 128 MiB. */
#pragma once

#include "engine/referee/entrant.h"

/* For timing such a player, without noise: searches, and returns how many simulations that ran.
 * They are fewer than allowed if the move was forced or the result proven. */
uint32_t mcts_search(Player *player, const Request *request, Rng *rng);
