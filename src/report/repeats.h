/* Which runs only repeat the games of another, by the rule that the standings pool by. The
 * standings themselves cannot say so of the runs that they leave out, such as a player's against
 * itself, whose games and forfeits must not be counted twice either. */
#pragma once

#include "report/report_data.h"

/* Takes note of a run of the game. `versions` are its players' indexes among the game's. */
void repeats_add(ReportGame *game, const Run *run, const size_t versions[2]);

/* Once, after the last run: sets each entry's `repeat`. */
void repeats_mark(ReportData *data);
