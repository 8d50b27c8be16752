/* One guarded player, for a caller that is not a Referee: a protocol peer, a driver, a terminal.
 * Where the guard leaves a Violation, these functions give an Error. */
#pragma once

#include "engine/referee/entrant.h"
#include "engine/referee/guard.h"

/* Replaces the guard's player, if it has one, with a new one, and asks that its name. */
bool guard_open(Guard *guard, const Entrant *entrant, Error *error);

typedef struct {
    Entrant *entrant;
    Guard guard;
} LonePlayer;

/* Prepares the player and asks its name. Needs lone_player_close whether or not it succeeds. */
bool lone_player_open(LonePlayer *seat, const char *spec, const Rules *rules,
                      const EntrantSettings *settings, Error *error);
void lone_player_close(LonePlayer *seat); /* accepts a zeroed seat, and leaves one */
CLEANUP_VALUE(LonePlayer, lone_player_close);

bool lone_player_start_game(LonePlayer *seat, const GameStart *start, Error *error);
bool lone_player_turn(LonePlayer *seat, const Request *request, Reply *reply, Error *error);
bool lone_player_end_game(LonePlayer *seat, const State *state, int points, Error *error);

/* Its move in a position that belongs to no game of its own. */
bool lone_player_advise(LonePlayer *seat, const Request *request, uint64_t seed, Move *move,
                        Error *error);

/* The same with the whole reply, which may be a resignation. */
bool lone_player_ask(LonePlayer *seat, const Request *request, uint64_t seed, Reply *reply,
                     Error *error);
