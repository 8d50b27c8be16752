/* Solves the game before the match, and then looks its moves up. */
#include "engine/referee/builtin.h"
#include "engine/referee/opening.h"
#include "engine/strategies/search/evaluate.h"
#include "engine/strategies/search/solver.h"

#include <stdlib.h>

/* One solution covers most lists of openings, but nim's heaps can differ in every way. */
enum { SHARED_MAX = 16 };

typedef struct {
    Solution solutions[SHARED_MAX];
    size_t count;
} Shared;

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

static const Solution *find_shared(const Shared *shared, const State *state) {
    for (size_t i = 0; i < shared->count; i++)
        if (solver_covers(&shared->solutions[i], state))
            return &shared->solutions[i];
    return NULL;
}

/* The largest is the likeliest to cover the others. Returns false if all are covered. */
static bool find_largest_uncovered(const Rules *rules, const Shared *shared, State *largest) {
    uint64_t most = 0;
    State root;
    for (size_t i = 0; i < opening_root_count(rules); i++) {
        if (!opening_root(rules, i, &root, &(Error){0})) /* its own pair will report it */
            continue;
        const uint64_t size = rules->game->index_size(rules->game, &root);
        if (size > most && !find_shared(shared, &root)) {
            most = size;
            game_copy(rules->game, largest, &root);
        }
    }
    return most > 0;
}

static bool perfect_prepare(Entrant *entrant, Error *error) {
    Shared *shared = entrant->shared = memory_new(1, sizeof *shared);
    for (; shared->count < SHARED_MAX; shared->count++) {
        State root;
        if (!find_largest_uncovered(entrant->rules, shared, &root))
            break;
        if (!solver_solve(entrant, &root, &shared->solutions[shared->count], error))
            return false;
    }
    return true;
}

static void perfect_release(void *shared) {
    for (size_t i = 0; i < SHARED_MAX; i++)
        solver_free(&((Shared *)shared)->solutions[i]);
    free(shared);
}

/* A position has the same scores in every solution that covers it, so keeping `own` from one game
 * to the next changes no move. */
static const Solution *solution_for(Perfect *self, const State *state, Violation *violation) {
    const Solution *shared = find_shared(self->base.entrant->shared, state);
    if (shared)
        return shared;
    if (solver_covers(&self->own, state))
        return &self->own;
    solver_free(&self->own);
    Error error;
    if (solver_solve(self->base.entrant, state, &self->own, &error))
        return &self->own;
    static const Cause causes[] = {[ERROR_INPUT] = CAUSE_NO_START,
                                   [ERROR_SYSTEM] = CAUSE_SHORTAGE,
                                   [ERROR_INTERRUPTED] = CAUSE_CANCELLED};
    violation_set(violation, causes[error.kind],
                  "perfect cannot play this position: %.400s; try minimax or mcts", error.message);
    return NULL;
}

static bool perfect_turn(Player *player, const Request *request, Reply *reply,
                         Violation *violation) {
    const State *state = request->state;
    Builtin *self = (Builtin *)player;
    const Solution *solution = solution_for((Perfect *)player, state, violation);
    if (!solution)
        return false;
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
    const Solution *shared = find_shared(self->base.entrant->shared, state);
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
