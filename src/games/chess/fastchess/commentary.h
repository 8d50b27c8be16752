/* Follows a suite as its games are stored, and tells of them as fastchess does: a line for each
 * game, a block of results now and then, and PGN. */
#pragma once

#include "bench/suite/play.h"
#include "games/chess/fastchess/fastchess.h"
#include "process/log_file.h"

/* Plays what remains of `suite`, on a copy of `runner`. `pgn` is the file `line->pgn`, open for
 * adding to, if there is one. `log` may be NULL. */
bool commentary_play(Runner runner, Suite *suite, const Fastchess *line, int pgn, LogFile *log,
                     Error *error);

/* Adds to that file the stored games that it lacks, as after a kill or a full disk. */
bool commentary_complete_pgn(Store *store, Suite *suite, const Fastchess *line, int pgn,
                             Error *error);
