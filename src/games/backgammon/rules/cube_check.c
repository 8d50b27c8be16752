/* The rule checker for the cube. It judges a double from the rule book, and does not take the
 * game's word that one is allowed. */
#include "games/backgammon/rules/cube.h"

static const char *check_double(const Cubeful *position) {
    const Stakes *stakes = &position->stakes;
    const unsigned side = position->board.turn.side;
    const int value = 1 << stakes->level;
    if (position->board.opening)
        return "nobody may double before the opening roll";
    if (stakes->owner != CUBE_CENTRE && stakes->owner != side)
        return "the opponent owns the cube";
    if (2 * value > 1 << stakes->limit)
        return "the cube is at its limit";
    if (stakes->crawford)
        return "the Crawford game has no cube";
    if (stakes->length > 0 && stakes->length - stakes->score[side] <= value)
        return "the cube is dead: a win is enough for the match already";
    return NULL;
}

const char *cube_check(const Game *game, const State *state, Move move) {
    const Cubeful *position = cubeful(state);
    const bool answers = move == CUBE_TAKE || move == CUBE_DROP;
    if (position->offered)
        return answers ? NULL : "a double must be answered with take or drop";
    if (answers)
        return "there is no double to answer";
    if (position->board.dice.high)
        return move == CUBE_ROLL || move == CUBE_DOUBLE
                   ? "the dice have been rolled already"
                   : backgammon_check(&backgammon_game, state, move);
    if (move == CUBE_DOUBLE)
        return check_double(position);
    return move == CUBE_ROLL ? NULL : "the dice are not rolled yet; roll or double";
}

void cube_candidates(const Game *game, const State *state, MoveVisitor *visit, void *context) {
    game_visit_range(0, CUBE_DROP + 1, visit, context);
    if (backgammon(state)->dice.high)
        backgammon_candidates(&backgammon_game, state, visit, context);
}
