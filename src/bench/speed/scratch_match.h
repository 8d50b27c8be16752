/* A whole match that is played only to be timed. */
#pragma once

#include "bench/match/game_loader.h"

#include <stdint.h>

/* Plays random against random as `arena match` would, into a database under $TMPDIR that is then
 * removed. `seconds` are those that the match would report. */
bool scratch_match_time(GameLoader *loader, const char *game, uint64_t seed, uint64_t games,
                        int threads, double *seconds, Error *error);
