/* One game's standings, for a person or as JSON. */
#pragma once

#include "bench/suite/ranking.h"

/* With every pairing's score, unless there are too many players for that. */
void cross_table_print(const GameTable *game);
/* With each player's score and faults instead. */
void cross_table_print_ranks(const GameTable *game);
void cross_table_print_withdrawals(const Suite *suite);

json_t *cross_table_json(const GameTable *game);
