/* A score is SCORE_END less the moves to a win, or the negative of that for a loss, but never
 * nearer to 0 than 1. Every position starts as a draw, and passes repeat until none changes, so
 * wins and losses spread backward and whatever only cycles stays drawn. */
#include "engine/strategies/search/solver.h"

#include "base/number.h"

#include <stdlib.h>

enum { SCORE_END = INT8_MAX };

bool solver_can_solve(const Game *game, const State *root, Error *error) {
    const uint64_t size = game->index_size ? game->index_size(game, root) : 0;
    if (size == 0)
        return FAIL_INPUT(error, "it is too large to solve");
    return size <= SOLVER_POSITIONS_MAX ||
           FAIL_INPUT(error, "it is too large to solve (%s positions, and the limit is %s)",
                      number_count(size).text, number_count(SOLVER_POSITIONS_MAX).text);
}

static int score_at_end(const Game *game, const State *state) {
    const int points = game_points_for(game, state, state->turn.side);
    return SCORE_END * ((points > 0) - (points < 0));
}

int solver_score_move(const Solution *solution, const State *state, Move move) {
    const Game *game = solution->game;
    State after;
    game_after(game, &after, state, move);
    int score = after.turn.phase == PHASE_OVER
                    ? score_at_end(game, &after)
                    : solution->scores[game->index_of(game, &solution->root, &after)];
    score -= (score > 1) - (score < -1);
    return after.turn.side == state->turn.side ? score : -score;
}

/* Where play cannot cycle any win will do, which spares most of the work. */
static int score_position(const Solution *solution, const State *state, Move *moves) {
    const int enough = solution->game->index_descends ? 1 : SCORE_END;
    const size_t count = game_generate(solution->game, state, moves);
    int best = -SCORE_END;
    for (size_t i = 0; i < count && best < enough; i++) {
        const int score = solver_score_move(solution, state, moves[i]);
        best = score > best ? score : best;
    }
    return best;
}

/* Returns whether a score changed. */
static bool run_pass(const Entrant *entrant, Solution *solution, uint64_t size, Move *moves) {
    bool changed = false;
    for (uint64_t index = 0; index < size && !entrant_cancelled(entrant); index++) {
        State state;
        game_copy(solution->game, &state, &solution->root);
        index = solution->game->index_seek(solution->game, &solution->root, index, &state);
        if (index == size || state.turn.phase == PHASE_OVER)
            continue;
        const int8_t score = (int8_t)score_position(solution, &state, moves);
        changed |= score != solution->scores[index];
        solution->scores[index] = score;
    }
    return changed;
}

bool solver_solve(const Entrant *entrant, const State *root, Solution *solution, Error *error) {
    const Game *game = entrant->rules->game;
    if (!solver_can_solve(game, root, error))
        return false;
    const uint64_t size = game->index_size(game, root);
    *solution = (Solution){.game = game, .root = *root, .scores = calloc(size, 1)};
    if (!solution->scores)
        return FAIL_SYSTEM(error, "no memory to solve %s positions", number_count(size).text);
    Move *moves = game_new_moves(game);
    for (bool again = true; again;)
        again = run_pass(entrant, solution, size, moves) && !game->index_descends;
    free(moves);
    if (!entrant_cancelled(entrant))
        return true;
    solver_free(solution);
    return FAIL_INTERRUPTED(error);
}

void solver_free(Solution *solution) {
    free(solution->scores);
    *solution = (Solution){0};
}

bool solver_covers(const Solution *solution, const State *state) {
    return solution->scores &&
           solution->game->index_of(solution->game, &solution->root, state) != INDEX_NONE;
}
