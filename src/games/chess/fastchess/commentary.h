/* Follows a suite as its games are stored, and tells of them as fastchess does: a line for each
 * game, a block of results now and then, and PGN. */
#pragma once

#include "bench/suite/play.h"
#include "games/chess/fastchess/fastchess.h"

/* Plays what remains of `suite`, on a copy of `runner`. `pgn` and `log` may be NULL. */
bool commentary_play(Runner runner, Suite *suite, const Fastchess *line, FILE *pgn, FILE *log,
                     Error *error);
