/* The flags that pick stored runs: --game, --player, --label and --since. */
#pragma once

#include "bench/store/store.h"
#include "bench/store/upkeep.h"
#include "cli/command.h"

extern const Flag filter_flags[];

/* `run_filter` points into the rest, so a FilterFlags must not move. */
typedef struct {
    RunFilter run_filter;
    Rules rules;
    char since[sizeof((Origin){0}.started_at)];
} FilterFlags;

bool filter_from_args(const Args *args, FilterFlags *filter, Error *error);

/* A list of runs or suites, as in 3,5,10-12. */
typedef struct {
    IdRange *items;
    size_t count, capacity;
} Ranges;

/* `list` may be NULL, and `name` is for the error. Succeed or not, `items` is to be freed. */
bool ranges_add(Ranges *ranges, const char *name, const char *list, Error *error);
