/* The threads that play a match's games. */
#pragma once

#include "bench/runner/match.h"
#include "bench/runner/schedule.h"

/* Where work comes from and results go: the schedule, here or on another machine. The functions
 * behave as schedule_claim and schedule_hand_in do. */
typedef struct {
    const Match *match;
    Range (*claim)(void *context, uint64_t wanted);
    void (*hand_in)(void *context, Block *block);
    void *context;
    double range_seconds; /* long enough to make a claim cheap, and no longer */
} WorkSource;

/* Plays until the source has no more, or the match is stopped. */
void workers_play(WorkSource source, int threads);
