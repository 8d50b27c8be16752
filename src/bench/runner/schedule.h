/* Hands out a match's games to whoever is free, and gives the results back in index order. The
 * games that have been handed out and not yet given back are bounded, so that one slow game or a
 * slow disk holds up the workers instead of filling the memory. Safe for any number of threads. */
#pragma once

#include "bench/run/block.h"

typedef struct {
    uint64_t first;
    uint64_t count;
} Range;

typedef struct Schedule Schedule;

/* For the games first..end-1, shared among `workers`. The window is wider if `light`: if no
 * rows are stored, so that even a long backlog is soon taken. */
NEVER_NULL Schedule *schedule_new(uint64_t first, uint64_t end, int workers, bool light);
void schedule_free(Schedule *schedule);

/* Up to `wanted` games, waiting for room if need be. None when there is no more to do. */
Range schedule_claim(Schedule *schedule, uint64_t wanted);

/* The same, but returns false instead of waiting. */
bool schedule_try_claim(Schedule *schedule, uint64_t wanted, Range *range);

/* Takes over a block of claimed games. A range may come back in several blocks. */
void schedule_hand_in(Schedule *schedule, Block *block);

/* No more games are handed out. */
void schedule_close(Schedule *schedule);

/* No more blocks will be handed in. */
void schedule_finish(Schedule *schedule);

/* Waits up to `seconds` for the next blocks in order, and puts the list, or NULL, in `*blocks`.
 * Returns false once there will be no more. */
bool schedule_collect(Schedule *schedule, double seconds, Block **blocks);
