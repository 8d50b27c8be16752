/* A match spec brought to life: its rules and its two entrants. */
#pragma once

#include "bench/plan/plan.h"
#include "bench/stats/phrases.h"
#include "process/cores.h"

typedef struct {
    const Plan *plan;
    Rules rules;
    Pinning pinning;         /* of its workers, once match_pin has been called */
    atomic_bool stop;        /* set to cancel play */
    Entrant *entrants[2];    /* by Role */
    atomic_bool tests_speed; /* until that test is settled */
} Match;

/* Just the rules, with their openings. */
bool match_rules(const Plan *plan, Rules *rules, Error *error);

/* Checks the whole spec, but prepares no player. `plan` must outlive the match. NULL on failure,
 * and then `*culprit`, unless it is NULL, is the player at fault or ROLE_NONE. */
Match *match_inspect(const Plan *plan, Role *culprit, Error *error);

/* The same, ready to play. Only outside programs need `spawner`. */
Match *match_open(const Plan *plan, Spawner *spawner, Role *culprit, Error *error);
void match_close(Match *match); /* accepts NULL */
CLEANUP_POINTER(Match, match_close);

/* Whether a player is not arena's own, so that the games may not follow from the seed. */
bool match_has_outside_player(const Match *match);

/* Whether each game's moves are stored. */
bool match_keeps_moves(const Match *match);

/* The cores that one game needs: its players take turns, so those of the greedier. */
int match_cores(const Match *match);

/* If the match asks for it, claims cores for up to `wanted` workers, until it is closed. Returns
 * how many workers to start, and leaves `warning` alone unless some got no core. */
int match_pin(Match *match, int wanted, Phrase *warning);
