/* What the page calls times, commits and games. */
#pragma once

#include "bench/stats/phrases.h"

Phrase name_time(const char *started_at);           /* 2026-01-31 18:00 */
Phrase name_commit(const char *commit, bool dirty); /* 3f9a2c1+, or nothing for NULL or "" */

/* For ids and file names: letters, digits and '-', and different for each spec. */
Phrase name_game(const char *spec);
