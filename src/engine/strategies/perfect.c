/* A score is SCORE_END less the moves to a win, or the negative of that for a loss, but never
 * nearer to 0 than 1. Every position starts as a draw, and passes repeat until none changes, so
 * wins and losses spread backward and whatever only cycles stays drawn. */
#include "engine/strategies/perfect.h"

#include "engine/referee/builtin.h"
#include "engine/referee/opening.h"
#include "engine/strategies/evaluate.h"

enum { SCORE_END = INT8_MAX };

/* Quick. The error says why not. */
static bool solver_can_solve(const Game *game, const State *root, Error *error) {
    const uint64_t size = game->index_size ? game->index_size(game, root) : 0;
    if (size == 0)
        return FAIL_INPUT(error, "it is too large to solve");
    return size <= SOLVER_POSITIONS_MAX ||
           FAIL_INPUT(error, "it is too large to solve (%s positions, and the limit is %s)",
                      number_count(size).text, number_count(SOLVER_POSITIONS_MAX).text);
}

int solver_score_move(const Solution *solution, const State *state, Move move) {
    const Game *game = solution->game;
    State after;
    game_after(game, &after, state, move);
    const bool over = after.turn.phase == PHASE_OVER;
    const int points = over ? game_points_for(game, &after, after.turn.side) : 0;
    int score = over ? SCORE_END * ((points > 0) - (points < 0))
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
    AUTO_FREE Move *moves = game_new_moves(game);
    for (bool again = true; again;)
        again = run_pass(entrant, solution, size, moves) && !game->index_descends;
    if (!entrant_cancelled(entrant))
        return true;
    solver_free(solution);
    return FAIL_INTERRUPTED(error);
}

void solver_free(Solution *solution) {
    free(solution->scores);
    *solution = (Solution){0};
}

static bool solver_covers(const Solution *solution, const State *state) {
    return solution->scores &&
           solution->game->index_of(solution->game, &solution->root, state) != INDEX_NONE;
}

/* The player solves the game before the match, and then looks its moves up. */

/* One solution covers most lists of openings, but in some games they differ in every way. */
enum { SHARED_MAX = 16 };

typedef struct {
    Builtin base;
    Solution own; /* for a position that no shared solution covers */
} Perfect;

static bool perfect_inspect(Entrant *entrant, Error *error) {
    const Rules *rules = entrant->rules;
    State root;
    for (size_t i = 0; i < opening_root_count(rules); i++) {
        if (!opening_root(rules, i, &root, error))
            return false;
        if (!solver_can_solve(rules->game, &root, error)) {
            error_append(error, "; try minimax or mcts");
            return FAIL_WITHIN(error, "player \"perfect\" cannot play %s%s: ", rules->spec,
                               rules->book ? " from these openings" : "");
        }
    }
    return true;
}

static const Solution *find_shared(const Entrant *entrant, const State *state) {
    const Solution *shared = entrant->shared;
    for (size_t i = 0; i < SHARED_MAX; i++)
        if (solver_covers(&shared[i], state))
            return &shared[i];
    return NULL;
}

/* Of the openings that are not yet covered, the largest is the likeliest to cover the others. */
static bool perfect_prepare(Entrant *entrant, Error *error) {
    const Rules *rules = entrant->rules;
    Solution *shared = entrant->shared = memory_new(SHARED_MAX, sizeof *shared);
    for (Solution *next = shared; next < shared + SHARED_MAX; next++) {
        uint64_t most = 0;
        State root = rules->initial;
        State largest;
        for (size_t i = 0; i < opening_root_count(rules); i++) {
            if (!opening_root(rules, i, &root, &(Error){0})) /* its own pair will report it */
                continue;
            const uint64_t size = rules->game->index_size(rules->game, &root);
            if (size > most && !find_shared(entrant, &root)) {
                most = size;
                largest = root;
            }
        }
        if (most == 0 || !solver_solve(entrant, &largest, next, error))
            return most == 0;
    }
    return true;
}

static void perfect_release(void *shared) {
    for (size_t i = 0; i < SHARED_MAX; i++)
        solver_free((Solution *)shared + i);
    free(shared);
}

static bool perfect_turn(Player *player, const Request *request, Reply *reply,
                         Violation *violation) {
    const State *state = request->state;
    Builtin *self = (Builtin *)player;
    Solution *own = &((Perfect *)player)->own;
    const Solution *shared = find_shared(self->entrant, state);
    /* A position has the same scores in every solution that covers it, so keeping `own` from one
     * game to the next changes no move. */
    if (!shared && !solver_covers(own, state)) {
        static const Cause causes[] = {[ERROR_INPUT] = CAUSE_NO_START,
                                       [ERROR_SYSTEM] = CAUSE_SHORTAGE,
                                       [ERROR_INTERRUPTED] = CAUSE_CANCELLED};
        Error error;
        solver_free(own);
        if (!solver_solve(self->entrant, state, own, &error))
            return FAIL_VIOLATION(violation, causes[error.kind],
                                  "perfect cannot play this position: %.400s; try minimax or mcts",
                                  error.message);
    }
    const Solution *solution = shared ? shared : own;
    const size_t count = request_legal_moves(request, self->game, self->moves);
    BestMove best = {0};
    for (size_t i = 0; i < count; i++)
        evaluate_offer(&best, self->moves[i], solver_score_move(solution, state, self->moves[i]),
                       &self->rng);
    reply->move = best.move;
    return true;
}

static double perfect_appraise(Player *player, const State *state, Move move) {
    Perfect *self = (Perfect *)player;
    const Solution *shared = find_shared(self->base.entrant, state);
    const int score = solver_score_move(shared ? shared : &self->own, state, move);
    return (score > 0) - (score < 0);
}

static void perfect_destroy(Player *player) {
    solver_free(&((Perfect *)player)->own);
    builtin_destroy(player);
}

static Player *perfect_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods = BUILTIN_METHODS(perfect_turn, perfect_destroy);
    return builtin_new(sizeof(Perfect), &methods, entrant);
}

const Strategy perfect_strategy = {
    .name = "perfect",
    .summary = "solves a small game once, and then never errs",
    .inspect = perfect_inspect,
    .prepare = perfect_prepare,
    .release = perfect_release,
    .create = perfect_create,
    .appraise = perfect_appraise,
};
