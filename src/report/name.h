/* Short texts, returned by value. */
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef struct {
    char text[96];
} Name;

PRINTF_LIKE(1) Name name_format(const char *format, ...);

Name name_count(uint64_t count, const char *noun); /* 1 game, or: 2,000 games */
Name name_time(const char *started_at);            /* 2026-01-31 18:00 */
Name name_commit(const char *commit, bool dirty);  /* 3f9a2c1+, or nothing for NULL or "" */

/* For ids and file names: letters, digits and '-', and different for each spec. */
Name name_game(const char *spec);
