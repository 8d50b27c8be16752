/* One program that wants "many", shared by all of a match's games in flight.
 *
 * Each game has a seat, which is a Player. A seat only writes its messages down and says that its
 * reply is `pending`, so any thread may play with it. All else is for one thread at a time:
 *
 *     referee_play(...);       for each game that can go on
 *     seat_submit(seat);
 *     shared_send(shared);     all their messages, as one line
 *     shared_receive(shared);  until it names no more games that can go on
 */
#pragma once

#include "engine/players/json/json_player.h"
#include "engine/referee/guard.h"

#include <sys/queue.h>

typedef struct Seat Seat;

typedef struct {
    const Entrant *entrant;
    Guard guard;        /* of the program; broken once that has failed */
    uint64_t lines;     /* that the program has been sent */
    size_t stale_turns; /* that it has yet to answer, in games that have been given up */
    Text batch;
    VECTOR(Seat *) held;        /* whose turns go in the next batch, or after an outage */
    TAILQ_HEAD(, Seat) awaited; /* the oldest first */
    void *by_id;                /* all seats, as a tree for tsearch */
} SharedPlayer;

bool guard_wants_many(const Guard *guard, const Entrant *entrant); /* as its player has said */

/* Takes over the guard's player if that wants "many". Otherwise returns NULL. */
SharedPlayer *shared_adopt(Guard *guard, const Entrant *entrant);

/* Its seats must be gone. Accepts NULL. */
void shared_free(SharedPlayer *shared);

static inline JsonPlayer *shared_program(const SharedPlayer *shared) {
    return (JsonPlayer *)shared->guard.player;
}

/* Starts a program in place of one that has failed. If this one does too, the guard says why. */
bool shared_restart(SharedPlayer *shared);

/* `state` is the game's position, and `owner` is for shared_receive to return. A seat that is
 * destroyed in its game ends that. If one is while it waits for a reply, all must be. */
NEVER_NULL Player *seat_new(SharedPlayer *shared, uint64_t id, const State *state, void *owner);
void seat_submit(Player *player);

/* Has it give the program's failure as its next answer. Returns whether its game waits for that. */
bool seat_blame(Player *player);

void shared_send(SharedPlayer *shared);

/* Never waits. Returns the owner of a seat that has its reply; or NULL, if none has or the program
 * has failed. The oldest turns have the move time, counted from the latest reply to one of them. */
void *shared_receive(SharedPlayer *shared);
