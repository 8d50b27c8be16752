/* The flags that pick stored runs: --game, --player, --label and --since. */
#pragma once

#include "bench/store/store.h"
#include "cli/command.h"

extern const Flag filter_flags[];

/* `run_filter` points into the rest, so a Filter must not move. */
typedef struct {
    RunFilter run_filter;
    Rules rules;
    char since[sizeof((Origin){0}.started_at)];
} Filter;

bool filter_from_args(const Args *args, Filter *filter, Error *error);
