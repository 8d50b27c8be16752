/* Monte Carlo tree search by the UCT rule, with random playouts. Chance has nodes of its own, and
 * results that are proven are backed up exactly. */
#pragma once

#include "engine/referee/entrant.h"

enum { UCT_SIMULATIONS_MAX = 100000000 };

typedef struct Uct Uct;

/* A searcher for the entrant's game. Its tree stops growing at 128 MiB. NULL on failure. */
Uct *uct_new(const Entrant *entrant, uint32_t simulations, Error *error);
void uct_free(Uct *search);

/* Grows a fresh tree, and gives the most visited move that is not proven to lose. Returns false if
 * the entrant is cancelled first. */
bool uct_choose(Uct *search, const Request *request, Rng *rng, Move *move);

/* How many the last choice ran: fewer than allowed if the move was forced or the result proven. */
uint32_t uct_simulations_run(const Uct *search);
