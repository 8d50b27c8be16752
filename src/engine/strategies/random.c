/* Plays any legal move, each as likely as the next. */
#include "engine/referee/builtin.h"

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
