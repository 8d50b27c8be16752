/* One game's standings, for a person or as JSON. */
#pragma once

#include "bench/match/standings.h"

void cross_table_print(const char *game, const Standings *standings);
json_t *cross_table_json(const char *game, const Standings *standings);
