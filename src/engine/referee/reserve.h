/* Players that are costly to make, kept for whoever needs one of the same kind next: programs
 * between matches, and built-in players between moves. Any thread may use it, and a zeroed one is
 * ready. */
#pragma once

#include "engine/referee/strategy.h"

#include <pthread.h>

enum { RESERVE_PROGRAMS_MAX = 128 };

typedef struct {
    uint64_t kind;
    Player *player;
    Trail *trail;
} KeptPlayer;

struct Reserve {
    pthread_mutex_t lock;
    VECTOR(KeptPlayer) kept; /* the latest last */
};

/* Destroys its players, and returns whether it had any. Accepts NULL. */
bool reserve_empty(Reserve *reserve);

/* A program from the entrant's reserve, if it has one that is alive; or else a new player. */
Player *reserve_take_program(const Entrant *entrant, Error *error);

/* Takes over a player that is between games, and destroys it unless it can be kept. The oldest make
 * way once there are too many, or once half of the memory is in use. */
void reserve_keep_program(const Entrant *entrant, Player *player);

/* A built-in player keeps nothing from move to move but its random stream. This one is just that,
 * and borrows the tables for each move from `reserve`, so thousands of it take little memory. */
NEVER_NULL Player *reserve_new_borrower(Reserve *reserve, const Entrant *entrant);
