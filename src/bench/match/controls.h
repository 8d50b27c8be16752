/* The time controls of a match's players. Only an outside player can have one. */
#pragma once

#include "bench/match/spec_types.h"
#include "engine/referee/strategy.h"

/* Zeroed if the player has none. */
TimeControl controls_of(const PlayerSpec *player);

/* Its margin; unless that is given, none on a clock, and some for a time a move, which a player is
 * meant to use to the full. */
double controls_margin(const PlayerSpec *player);

/* Whether either player can lose on time, so that the games need not repeat. */
bool controls_are_timed(const MatchSpec *spec);

/* What running the match's command again does: "reproduce", unless the games need not repeat. */
static inline const char *controls_rerun_verb(const MatchSpec *spec) {
    return controls_are_timed(spec) ? "retry" : "reproduce";
}

/* Takes the controls off the built-in players. Returns whether there was one to take. */
bool controls_drop_idle(MatchSpec *spec);

static inline bool controls_exist(const MatchSpec *spec) {
    return spec->players[ROLE_A].time_control || spec->players[ROLE_B].time_control;
}

/* For when all the controls were idle. Returns false. */
bool controls_refuse_idle(Error *error);

/* Refuses a player that needs a control and has none. */
bool controls_check(const Entrant *entrant, Error *error);

/* As they stand at the start of game number `index`. */
Clocks controls_clocks(const MatchSpec *spec, uint64_t index);
