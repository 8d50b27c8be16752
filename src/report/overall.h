/* The result over any number of games, for the terminal and the page alike: who is stronger, in a
 * sentence, and each strategy in each game. A player is its name, at its latest version.
 *
 * A player is named stronger in one of several games only at a confidence that allows for their
 * number, so equal players get no such verdict in any of them at least 95% of the time. */
#pragma once

#include "bench/run/standings.h"
#include "report/plot/charts.h"

/* `Overall overall = {0}` is empty and ready. It borrows the standings. */
typedef struct {
    VECTOR(const Standings *) games;
    Map names;
    const char *duel[2]; /* by Role, if the same two players are all that any game has; or NULL */
} Overall;

/* Passes over a game that has no players. The rest need at least one game. */
void overall_add(Overall *overall, const Standings *standings);
void overall_free(Overall *overall);
CLEANUP_VALUE(Overall, overall_free);

/* Who is stronger, and how surely; to be freed. */
char *overall_sentence(const Overall *overall);

/* {"finding", "stronger", "games": [{"game", "stronger"}]} */
json_t *overall_json(const Overall *overall);

/* Of a duel: A's result in one game, and a table with a line for each. */
Pairing overall_duel(const Overall *overall, const Standings *game);
Table overall_duel_table(const Overall *overall);

/* Each strategy in each game: for UNIT_SCORE its score against all, and for UNIT_NANOSECONDS its
 * time a move, after that of move generation. */
Grid overall_grid(const Overall *overall, Unit unit);
