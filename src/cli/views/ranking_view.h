/* A suite's result on the terminal. */
#pragma once

#include "report/leaderboard.h"

/* With every pairing's score, unless there are too many players for that. */
void ranking_view_cross_table(const GameTable *game);
/* With each player's score and faults instead. */
void ranking_view_ranks(const GameTable *game);
void ranking_view_withdrawals(const Suite *suite);
