/* The flags that pick stored runs: --game, --player, --label and --since. */
#pragma once

#include "bench/store/store.h"
#include "cli/command.h"

extern const Flag filter_flags[];

/* `run_filter` points into the rest, so a FilterFlags must not move. */
typedef struct {
    RunFilter run_filter;
    Rules rules;
    char since[sizeof((Origin){0}.started_at)];
} FilterFlags;

bool filter_from_args(const Args *args, FilterFlags *filter, Error *error);
