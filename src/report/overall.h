/* The result over any number of games, for the terminal and the page alike: who is stronger, in a
 * sentence, and each strategy in each game. A player is its name, at its latest version.
 *
 * A player is named stronger in one of several games only at a confidence that allows for their
 * number, so equal players get no such verdict in any of them at least 95% of the time. */
#pragma once

#include "bench/run/standings.h"
#include "report/plot/charts.h"

extern const char *const verdict_outcomes[VERDICT_FAIL + 1]; /* such as "passed" */

typedef struct {
    const Standings *standings;
    Finding finding;       /* of its best two, from the side of the first */
    const char *strongest; /* or NULL, if that is not clear */
    Pairing duel;          /* if it is one: A's result, */
    Verdict verdict;       /* and that of the latest run's test */
} OverallGame;

typedef struct {
    const char *name;
    size_t leads;        /* games in which it is the strongest */
    double games, score; /* those that it played, and its mean score in them */
} OverallPlayer;

/* `Overall overall = {0}` is empty and ready. It borrows the standings. */
typedef struct {
    VECTOR(OverallGame) games;
    VECTOR(OverallPlayer) players; /* the best first */
    const char *duel[2]; /* by Role, if the same two players are all that any game has; or NULL */
    Text sentence;       /* who is stronger, and how surely; empty if there are no games */
} Overall;

/* Passes over a game that has no players. After the last, call overall_settle once. */
void overall_add(Overall *overall, const Standings *standings);
void overall_settle(Overall *overall);
void overall_free(Overall *overall);
CLEANUP_VALUE(Overall, overall_free);

/* {"finding", "stronger", "games": [{"game", "stronger"}]} */
json_t *overall_json(const Overall *overall);

/* Of a duel: a line for each game. */
Table overall_duel_table(const Overall *overall);

/* Each strategy in each game: for UNIT_SCORE its score against all, and for UNIT_NANOSECONDS its
 * time a move, after that of move generation. */
Grid overall_grid(const Overall *overall, Unit unit);
