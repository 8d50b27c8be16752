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

/* To `side`, of a game in which it has these cubeless odds, if it does not double now.
 * `efficiency` runs from 0 for a cube that is never used to 1 for one that is used perfectly. */
double equity_estimate(const MatchTable *table, const Stakes *stakes, unsigned side, Odds odds,
                       double efficiency);

/* The efficiency of the cube with `side` on roll. */
double equity_efficiency(const Backgammon *position, unsigned side);

/* Rescaled so that to win what the cube shows is 1, and to lose it -1. */
double equity_normalized(const MatchTable *table, const Stakes *stakes, unsigned side,
                         double equity);

/* Chooses checker plays and cube actions by their worth with the cube. It looks ahead as
 * a Lookahead does, and at every turn on the way the side on roll may double. In a game without
 * the cube it is just its Lookahead. For one thread. */
typedef struct {
    Lookahead lookahead;
    bool has_cube;
    MatchTable table;
} CubeSearch;

/* Its `lookahead` needs lookahead_free. */
void cube_search_init(CubeSearch *search, const Evaluator *evaluator, bool has_cube);

/* A move as it looks to the side that makes it. */
typedef struct {
    Move move;
    Odds odds; /* without the cube */
    double equity;
} Choice;

/* The three ways in which a turn can start, as they look to the side on roll. */
typedef struct {
    Odds odds;
    double no_double, take, drop;
} CubeOutcomes;

/* Each of these takes a state in PHASE_MOVE. */

/* The equity of a choice of the side to move, as equity_normalized has it. */
double cube_search_normalized(const CubeSearch *search, const State *state, Choice choice);

/* For a cube decision. */
CubeOutcomes cube_search_outcomes(CubeSearch *search, const State *state, int plies);
Choice cube_outcomes_choice(const CubeOutcomes *outcomes, Move action);

/* One legal checker play, judged `plies` deep. */
Choice cube_search_judge(CubeSearch *search, const State *rolled, Move move, int plies);

/* The checker play that looks best without looking ahead, for a roll that is only averaged over. */
Choice cube_search_glance(CubeSearch *search, Basis *basis, const State *rolled,
                          const Stakes *stakes);

/* The best move of either kind. Plays are followed to at most `plies`, and cube decisions one
 * further, within PLIES_MAX; the closer the choice, the further. */
Move cube_search_choose(CubeSearch *search, const State *state, int plies);
