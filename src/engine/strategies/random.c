/* Plays any legal move, each as likely as the next. */
#include "engine/referee/builtin.h"

static bool random_turn(Player *player, const Request *request, Reply *reply,
                        Violation *violation) {
    Builtin *self = (Builtin *)player;
    reply->move = request_random_move(request, self->game, self->moves, &self->rng);
    return true;
}

static Player *random_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods = BUILTIN_METHODS(random_turn, builtin_destroy);
    return builtin_new(sizeof(Builtin), &methods, entrant);
}

const Strategy random_strategy = {
    .name = "random",
    .summary = "any legal move, uniformly",
    .create = random_create,
};
