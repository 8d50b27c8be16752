#include "bench/match/yardstick.h"

#include "engine/referee/lone_player.h"

#include <stdlib.h>

static uint64_t hash_choices(const Yardstick *yardstick, LonePlayer *seat, const Rules *rules) {
    const Game *game = rules->game;
    Move *moves = game_new_moves(game);
    Rng rng = rng_seeded(0);
    State state = {.turn.phase = PHASE_OVER};
    uint64_t hash = 0;
    for (int i = 0; i < yardstick->positions; i++) {
        if (state.turn.phase == PHASE_OVER)
            state = rules->initial;
        game_roll_if_due(game, &state, &rng);
        Move move = 0;
        if (!lone_player_consult(seat, &state, (uint64_t)i, &move, &(Error){0}))
            break;
        hash = hash_add(hash, move);
        game_apply(game, &state, game_random_move(game, &state, moves, &rng));
    }
    free(moves);
    return hash_mix(hash);
}

/* A player that cannot answer has a signature of its own too. */
static uint64_t signature_of(const Yardstick *yardstick) {
    Rules rules;
    LonePlayer seat = {0};
    Error ignored;
    const uint64_t signature =
        rules_parse(yardstick->game, &rules, &ignored) &&
                lone_player_open(&seat, yardstick->spec, &rules, NULL, &ignored)
            ? hash_choices(yardstick, &seat, &rules)
            : 0;
    lone_player_close(&seat);
    return signature;
}

static bool same_kind(const char *spec, const char *other) {
    const size_t length = strcspn(spec, ":");
    return length == strcspn(other, ":") && strncmp(spec, other, length) == 0;
}

YardstickState yardstick_check(const Strategy *strategy, const char *game, uint64_t *signature) {
    for (const Yardstick *at = yardstick_registry; at->spec; at++) {
        if (same_kind(at->spec, strategy->name) &&
            (at->stands_for == EVERY_GAME || same_kind(at->game, game))) {
            *signature = signature_of(at);
            return *signature == at->signature ? YARDSTICK_AS_RELEASED : YARDSTICK_CHANGED;
        }
    }
    return YARDSTICK_UNLISTED;
}
