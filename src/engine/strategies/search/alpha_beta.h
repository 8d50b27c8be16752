/* Alpha-beta search with iterative deepening and a transposition table. Where chance has its turn
 * it takes the expectation. Of two wins it prefers the quicker, and of two losses the slower. */
#pragma once

#include "engine/referee/entrant.h"

enum { ALPHA_BETA_DEPTH_MAX = 64 };

typedef struct AlphaBeta AlphaBeta;

/* A searcher that looks `depth` moves ahead in the entrant's game. NULL on failure. */
AlphaBeta *alpha_beta_new(const Entrant *entrant, int depth, Error *error);
void alpha_beta_free(AlphaBeta *search);

/* Draws one of the best moves, which depends on `state` and `rng` and on no earlier search.
 * Returns false if the entrant is cancelled first. */
bool alpha_beta_choose(AlphaBeta *search, const Request *request, Rng *rng, Move *move);

/* The last choice's score for its player, as in evaluate.h. False if it needed no search. */
bool alpha_beta_score(const AlphaBeta *search, int *score);
