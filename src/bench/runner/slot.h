/* Plays games into blocks, and notes what is stored or timed of their moves. A Slot holds one game
 * at a time. A Worker is a thread's own part, and plays in one slot, or in any of a flight's. */
#pragma once

#include "bench/run/block.h"
#include "bench/runner/match.h"
#include "engine/game/accessories.h"
#include "process/usage.h"

typedef struct {
    const Match *match;
    bool keeps_moves;
    bool noted[2]; /* by Role: each of its moves has a time, and is stored with a note */
    const LuckMeter *meter;
    void *luck; /* the open meter, or NULL */

    /* Timed games grow further apart, so that a short match has enough samples and a long one
     * pays almost nothing. */
    uint64_t timed_games, games_until_timed;
    int64_t idle; /* nanoseconds in which this thread has not run, when it last asked */
    Rng sampling;
    TimingBatch *positions;
    size_t positions_timed;
} Worker;

Worker worker_new(const Match *match);
void worker_free(Worker *worker);
CLEANUP_VALUE(Worker, worker_free);

typedef struct {
    Referee referee;
    Block *block;   /* being filled; its user's to set */
    Worker *worker; /* likewise */

    /* Of the game so far. */
    Observer observer;
    size_t moves_before; /* in the block */
    Text notes, infos;
    double luck; /* A's */
    uint64_t nanoseconds;
    bool tests_speed;
    EffortMeter effort;
    TimeSum efforts[2]; /* by Role */
} Slot;

NEVER_NULL Slot *slot_new(const Match *match);
void slot_free(Slot *slot);
CLEANUP_POINTER(Slot, slot_free);

/* Plays the game after the block's last, or up to `most` quick ones, and adds them. Returns false
 * if the referee `waits`, or if the block is now broken off. */
bool slot_play(Slot *slot, uint64_t most);

NEVER_NULL Block *slot_take_block(Slot *slot);
