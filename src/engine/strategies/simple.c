/* The players that do not search. */
#include "engine/referee/builtin.h"
#include "engine/strategies/evaluate.h"

/* Plays any legal move, each as likely as the next. */

static Player *random_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods = BUILTIN_METHODS(builtin_random_turn, builtin_destroy);
    return builtin_new(sizeof(Builtin), &methods, entrant);
}

const Strategy random_strategy = {
    .name = "random",
    .summary = "any legal move, uniformly",
    .knows_stakes = true,
    .create = random_create,
};

/* Plays the move after which the position looks best, and always a move that wins. */

static bool greedy_turn(Player *player, const Request *request, Reply *reply,
                        Violation *violation) {
    const State *state = request->state;
    Builtin *self = (Builtin *)player;
    const size_t count = request_legal_moves(request, self->game, self->moves);
    BestMove best = {0};
    for (size_t i = 0; i < count; i++) {
        State after;
        game_after(self->game, &after, state, self->moves[i]);
        evaluate_offer(&best, self->moves[i], evaluate_score(self->game, &after, state->turn.side),
                       &self->rng);
    }
    reply->move = best.move;
    return true;
}

static Player *greedy_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods = BUILTIN_METHODS(greedy_turn, builtin_destroy);
    return builtin_new(sizeof(Builtin), &methods, entrant);
}

const Strategy greedy_strategy = {
    .name = "greedy",
    .summary = "the best heuristic value one move ahead",
    .create = greedy_create,
};
