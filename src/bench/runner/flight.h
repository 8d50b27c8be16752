/* A match's games in flight, when a player wants "many". Its one program serves all the workers.
 *
 * They take the games that can go on, and play each until it waits for that program. When none is
 * left, all that was asked goes out as one batch, and one worker listens for the replies.
 *
 * If the program fails, its games are played again from their start, in smaller and smaller groups.
 * Only a game that a fresh program fails in alone is forfeited. */
#pragma once

#include "bench/runner/schedule.h"
#include "bench/runner/slot.h"

typedef struct Flight Flight;

/* Where work comes from and results go: the schedule, here or on another machine. The functions
 * behave as schedule_claim and schedule_hand_in do. */
typedef struct {
    const Match *match;
    Range (*claim)(void *context, uint64_t wanted, bool waits);
    void (*hand_in)(void *context, Block *block);
    void *context;
    double range_seconds; /* long enough to make a claim cheap, and no longer */
    Flight *flight;
} WorkSource;

NEVER_NULL Flight *flight_new(void); /* to be freed */
size_t flight_games(const Flight *flight);

/* For each worker, with an unused slot of its own. The first starts the players in that. If one
 * wants "many", it plays until there is no more to do. Otherwise it returns the first games for the
 * worker to play by itself. */
Range flight_join(const WorkSource *source, Slot *own);
