/* One guarded player, for a caller that is not a Referee: a protocol peer, a driver, a terminal.
 * Where the guard leaves a Violation, these functions give an Error. */
#pragma once

#include "engine/entrant.h"
#include "engine/guard.h"

typedef struct {
    Entrant *entrant;
    Guard guard;
} Seat;

/* Prepares the player and asks its name. Needs seat_close whether or not it succeeds. */
bool seat_open(Seat *seat, const char *spec, const Rules *rules, const EntrantSettings *settings,
               Error *error);
void seat_close(Seat *seat); /* accepts a zeroed seat, and leaves one */

bool seat_start_game(Seat *seat, const GameStart *start, Error *error);
bool seat_turn(Seat *seat, const State *state, Move *move, Error *error);
bool seat_end_game(Seat *seat, const State *state, int points, Error *error);

/* Its move in a position that belongs to no game. */
bool seat_consult(Seat *seat, const State *state, uint64_t seed, Move *move, Error *error);

/* Tells the whole story of a violation by the player called `name`. Returns false. */
bool violation_to_error(const Violation *violation, const char *name, Error *error);
