#include "engine/referee/builtin.h"

#include <stdlib.h>

void *builtin_new(size_t size, const PlayerMethods *methods, const Entrant *entrant) {
    Builtin *builtin = memory_new(1, size);
    builtin->player.methods = methods;
    builtin->entrant = entrant;
    builtin_see_stakes(builtin, entrant->strategy->knows_stakes);
    builtin->moves = game_new_moves(entrant->rules->game);
    return builtin;
}

void builtin_see_stakes(Builtin *builtin, bool sees) {
    const Game *game = builtin->entrant->rules->game;
    builtin->player.ignores_stakes = game->unstaked && !sees;
    builtin->game = builtin->player.ignores_stakes ? game->unstaked : game;
}

const char *builtin_name(Player *player, Violation *violation) {
    return ((const Builtin *)player)->entrant->name;
}

bool builtin_start_game(Player *player, const GameStart *start, Violation *violation) {
    ((Builtin *)player)->rng = rng_seeded(start->seed);
    return true;
}

bool builtin_end_game(Player *player, const State *state, int points, Violation *violation) {
    return true;
}

bool builtin_random_turn(Player *player, const Request *request, Reply *reply,
                         Violation *violation) {
    Builtin *self = (Builtin *)player;
    reply->move = request_random_move(request, self->game, self->moves, &self->rng);
    return true;
}

void builtin_destroy(Player *player) {
    free(((Builtin *)player)->moves);
    free(player);
}
