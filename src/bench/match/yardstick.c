#include "bench/match/yardstick.h"

#include "engine/referee/lone_player.h"

#include "engine/game/registry.h"

static uint64_t hash_choices(const Yardstick *yardstick, LonePlayer *seat, const Rules *rules) {
    const Game *game = rules->game;
    AUTO_FREE Move *moves = game_new_moves(game);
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
    return hash_mix(hash);
}

/* A player that cannot answer has a signature of its own too. */
static uint64_t signature_of(const Yardstick *yardstick) {
    Rules rules;
    AUTO(LonePlayer) seat = {0};
    Error ignored;
    return rules_parse(yardstick->game, &rules, &ignored) &&
                   lone_player_open(&seat, yardstick->spec, &rules, NULL, &ignored)
               ? hash_choices(yardstick, &seat, &rules)
               : 0;
}

static bool same_kind(const char *spec, const char *other) {
    const size_t length = strcspn(spec, ":");
    return length == strcspn(other, ":") && strncmp(spec, other, length) == 0;
}

/* The player's line in that game's own list, or else one that stands for every game; or NULL. */
static const Yardstick *find(const Strategy *strategy, const char *game) {
    const Yardstick *general = NULL;
    for (const Game *const *entry = game_registry; *entry; entry++)
        for (const Yardstick *at = game_accessories(*entry)->yardsticks; at && at->spec; at++) {
            if (!same_kind(at->spec, strategy->name))
                continue;
            if (same_kind(at->game, game))
                return at;
            general = at->stands_for == EVERY_GAME ? at : general;
        }
    return general;
}

YardstickState yardstick_check(const Strategy *strategy, const char *game, uint64_t *signature) {
    const Yardstick *yardstick = find(strategy, game);
    if (!yardstick)
        return YARDSTICK_UNLISTED;
    *signature = signature_of(yardstick);
    return *signature == yardstick->signature ? YARDSTICK_AS_RELEASED : YARDSTICK_CHANGED;
}
