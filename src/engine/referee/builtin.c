#include "engine/referee/builtin.h"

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
    const size_t count = request_legal_moves(request, self->game, self->moves);
    reply->move = self->moves[rng_below(&self->rng, (uint32_t)count)];
    return true;
}

void builtin_destroy(Player *player) {
    free(((Builtin *)player)->moves);
    free(player);
}

/* ---- Noise ---- */

const Option noise_option = {"noise", OPTION_REAL, .fallback = "0", .high = 1,
                             .help = "the chance of playing a random move instead"};

static bool noisy_start_game(Player *player, const GameStart *start, Violation *violation) {
    Builtin *self = (Builtin *)player;
    self->noise = rng_seeded(rng_derive(start->seed, 0));
    return self->own->start_game(player, start, violation);
}

static bool noisy_turn(Player *player, const Request *request, Reply *reply, Violation *violation) {
    Builtin *self = (Builtin *)player;
    if (rng_unit(&self->noise) >= self->entrant->noise)
        return self->own->turn(player, request, reply, violation);
    const size_t count = request_legal_moves(request, self->game, self->moves);
    reply->move = self->moves[rng_below(&self->noise, (uint32_t)count)];
    return true;
}

/* Only a strategy with options can have noise, and each of those makes a Builtin. */
Player *noise_add(Player *player, const Entrant *entrant) {
    Builtin *self = (Builtin *)player;
    if (self && entrant->noise > 0) {
        self->own = player->methods;
        self->noisy = *self->own;
        self->noisy.start_game = noisy_start_game;
        self->noisy.turn = noisy_turn;
        player->methods = &self->noisy;
    }
    return player;
}
