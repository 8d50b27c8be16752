/* Lists of runs or suites, as in 3,5,10-12. */
#pragma once

#include "bench/store/deletion.h"

typedef struct {
    IdRange *items;
    size_t count, capacity;
} Ranges;

/* `list` may be NULL, and `name` is for the error. Succeed or not, `items` is to be freed. */
bool ranges_add(Ranges *ranges, const char *name, const char *list, Error *error);
