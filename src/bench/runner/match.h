/* A Plan brought to life: its rules and its two entrants. */
#pragma once

#include "bench/plan/plan.h"
#include "bench/runner/runner.h"
#include "bench/stats/phrases.h"
#include "process/cores.h"

typedef struct {
    const Plan *plan;
    Rules rules;
    const Sink *sink;        /* for warnings; or NULL */
    int threads;             /* once match_fit_threads has been called, */
    Pinning pinning;         /* and their cores */
    atomic_bool stop;        /* set to cancel play */
    Entrant *entrants[2];    /* by Role */
    atomic_bool tests_speed; /* until that test is settled */
    Witness *witness;        /* from match_watch on, if it has an outside player */
} Match;

/* Names the plan's game, as a user wrote it or as it is named, in its standard spelling. */
bool match_name_game(const Runner *runner, Plan *plan, Rules *rules, Error *error);

/* Validates a plan whose players have been built, and settles what it leaves open: the spellings,
 * the seed, the number of games, and who the players are. Nothing is started or stored. After a
 * failure `*culprit`, unless it is NULL, is the player at fault or ROLE_NONE. */
bool match_settle(const Runner *runner, Plan *plan, Role *culprit, Error *error);

/* The rest are for a plan whose game is named, and which must outlive the match. */

/* Just the rules, with their openings. */
bool match_rules(const Runner *runner, const Plan *plan, Rules *rules, Error *error);

/* Checks the whole plan, but prepares no player. NULL on failure. */
Match *match_inspect(const Runner *runner, const Plan *plan, Role *culprit, Error *error);

/* The same, ready to play. */
Match *match_open(const Runner *runner, const Plan *plan, Role *culprit, Error *error);
void match_close(Match *match); /* accepts NULL */
CLEANUP_POINTER(Match, match_close);

/* Whether a player is not arena's own, so that the games may not follow from the seed. */
bool match_has_outside_player(const Match *match);

/* Whether each game's moves are stored. */
bool match_keeps_moves(const Match *match);

/* Before play: fails if a player has changed within this command, and else watches both. */
bool match_watch(const Runner *runner, Match *match, Error *error);

/* Whether the games that are over so far were all played by one version of each. */
bool match_is_unchanged(const Match *match, Error *error);

void match_end_watch(const Match *match); /* once the workers have ended */

/* How many of `wanted` workers to play it on, with a warning if that is fewer. If the match asks
 * for it, claims cores for them until it is closed. */
int match_fit_threads(Match *match, int wanted);

/* For when each of those is to have programs of its own, which may be more than the cores. */
void match_warn_if_crowded(const Match *match);
