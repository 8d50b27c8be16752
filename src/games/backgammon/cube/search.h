/* Chooses checker plays and cube actions by their worth with the cube (equity.h). It looks ahead as
 * a Lookahead does, and at every turn on the way the side on roll may double. */
#pragma once

#include "games/backgammon/cube/equity.h"
#include "games/backgammon/td/lookahead.h"

/* For one thread. */
typedef struct {
    Lookahead *lookahead;
    MatchTable table;
} CubeSearch;

/* To be given to free. */
NEVER_NULL CubeSearch *cube_search_new(Lookahead *lookahead);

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

/* Each of these takes a state of a game with the cube, in PHASE_MOVE. */

/* For a cube decision. */
CubeOutcomes cube_search_outcomes(CubeSearch *search, const State *state, int plies);
Choice cube_outcomes_choice(const CubeOutcomes *outcomes, Move action);

/* One legal checker play, judged `plies` deep. */
Choice cube_search_judge(CubeSearch *search, const State *rolled, Move move, int plies);

/* The checker play that looks best without looking ahead, for a roll that is only averaged over. */
Choice cube_search_glance(CubeSearch *search, Basis *basis, const State *rolled);

/* The best move of either kind. Plays are followed to at most `plies`, and cube decisions one
 * further, within PLIES_MAX; the closer the choice, the further. */
Move cube_search_choose(CubeSearch *search, const State *state, int plies);
