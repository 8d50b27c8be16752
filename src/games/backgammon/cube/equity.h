/* What a position is worth with the cube, by Janowski's method. Worth is in the points that arena
 * counts: money as it is, and in a match from -1 for a sure loss of it to 1 for a sure win. */
#pragma once

#include "games/backgammon/rules/cube.h"
#include "games/backgammon/td/evaluator.h"

/* Chances of winning a match before a game starts, by the points that the sides still need. */
typedef struct {
    double before[MATCH_LENGTH_MAX + 1][MATCH_LENGTH_MAX + 1]; /* 1 means the Crawford game */
    double trailing[MATCH_LENGTH_MAX + 1]; /* after that game, against a side that needs 1 */
} MatchTable;

void match_table_compute(MatchTable *table);

/* To `side`, of winning `points` in this game, or of losing them if they are negative. */
double equity_of_result(const MatchTable *table, const Stakes *stakes, unsigned side, int points);

/* To `side`, of a game in which it has these cubeless odds, if it does not double now.
 * `efficiency` lies between 0 for a cube that is never used and 1 for one that is used perfectly.
 */
double equity_estimate(const MatchTable *table, const Stakes *stakes, unsigned side, Odds odds,
                       double efficiency);

/* The efficiency of the cube with `side` on roll. */
double equity_efficiency(const Backgammon *position, unsigned side);

/* Rescaled so that to win what the cube shows is 1, and to lose it -1. */
double equity_normalized(const MatchTable *table, const Stakes *stakes, unsigned side,
                         double equity);
