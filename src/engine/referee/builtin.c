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

const Option noise_option = {
    .key = "noise",
    .type = OPTION_REAL,
    .fallback = "0",
    .high = 1,
    .help = "the chance of playing a random move instead",
};

typedef struct {
    Builtin base;
    Player *inner;
} Noisy;

static Player *inner_of(Player *player) {
    return ((Noisy *)player)->inner;
}

static const char *noise_name(Player *player, Violation *violation) {
    inner_of(player)->whereabouts = player->whereabouts;
    const char *name = inner_of(player)->methods->name(inner_of(player), violation);
    builtin_see_stakes((Builtin *)player, !inner_of(player)->ignores_stakes);
    return name;
}

static bool noise_start_game(Player *player, const GameStart *start, Violation *violation) {
    ((Noisy *)player)->base.rng = rng_seeded(rng_derive(start->seed, 0));
    return inner_of(player)->methods->start_game(inner_of(player), start, violation);
}

static bool noise_turn(Player *player, const Request *request, Reply *reply, Violation *violation) {
    Builtin *self = (Builtin *)player;
    inner_of(player)->whereabouts = player->whereabouts;
    if (rng_unit(&self->rng) >= self->entrant->noise)
        return inner_of(player)->methods->turn(inner_of(player), request, reply, violation);
    return builtin_random_turn(player, request, reply, violation);
}

static bool noise_end_game(Player *player, const State *state, int points, Violation *violation) {
    return inner_of(player)->methods->end_game(inner_of(player), state, points, violation);
}

static void noise_add_evidence(Player *player, Violation *violation) {
    if (inner_of(player)->methods->add_evidence)
        inner_of(player)->methods->add_evidence(inner_of(player), violation);
}

static void noise_destroy(Player *player) {
    inner_of(player)->methods->destroy(inner_of(player));
    builtin_destroy(player);
}

Player *noise_wrap(Player *inner, const Entrant *entrant) {
    static const PlayerMethods methods = {.name = noise_name,
                                          .start_game = noise_start_game,
                                          .turn = noise_turn,
                                          .end_game = noise_end_game,
                                          .add_evidence = noise_add_evidence,
                                          .destroy = noise_destroy};
    Noisy *noisy = builtin_new(sizeof *noisy, &methods, entrant);
    noisy->inner = inner;
    return &noisy->base.player;
}
