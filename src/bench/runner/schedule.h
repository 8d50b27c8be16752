/* Hands out a match's games to whoever is free, and gives the results back in index order. The
 * games that have been handed out and not yet given back are bounded, so that one slow game or a
 * slow disk holds up the workers instead of filling the memory. Safe for any number of threads. */
#pragma once

#include "bench/run/block.h"

typedef struct {
    uint64_t first;
    uint64_t count;
    bool is_deferred; /* it is empty only because there is no room as yet */
} Range;

typedef struct Schedule Schedule;

/* For the games first..end-1, shared among `workers`. The window is wider if `light`: if no
 * rows are stored, so that even a long backlog is soon taken. */
NEVER_NULL Schedule *schedule_new(uint64_t first, uint64_t end, int workers, bool light);
void schedule_free(Schedule *schedule);

/* Up to `wanted` games; none when there is no more to do. It `waits` for room, or else defers. */
Range schedule_claim(Schedule *schedule, uint64_t wanted, bool waits);

/* Takes over a block of claimed games. A range may come back in several blocks. Before any claim,
 * it also takes blocks of one game that was played earlier, which is then not handed out. */
void schedule_hand_in(Schedule *schedule, Block *block);

/* No more games are handed out. */
void schedule_close(Schedule *schedule);

/* Each of those who hand in blocks is announced with 1, and leaves with -1. */
void schedule_count_workers(Schedule *schedule, int change);

/* Waits up to `seconds` for the next blocks in order, and puts the list, or NULL, in `*blocks`.
 * Returns false once there will be no more. */
bool schedule_collect(Schedule *schedule, double seconds, Block **blocks);

/* After that: the list of the blocks that came after a gap, in no order. */
Block *schedule_take_rest(Schedule *schedule);
