#include "engine/referee/guard.h"

#include "base/secret.h"

void guard_init(Guard *guard, Player *player, const Game *game) {
    *guard = (Guard){.player = player, .game = game};
}

void guard_free(Guard *guard) {
    if (guard->player)
        guard->player->methods->destroy(guard->player);
    free(guard->seen.steps);
    *guard = (Guard){0};
}

bool guard_ask_without_stakes(Guard *guard, const Request *request, Reply *reply) {
    if (game_stake_decision(guard->game, request->state, &reply->move))
        return true;
    Request told = *request;
    if (request->history) {
        history_without_stakes(guard->game, request->history, &guard->seen);
        told.history = &guard->seen;
    }
    return guard->player->methods->turn(guard->player, &told, reply, &guard->violation);
}

/* Closes the case on a player whose violation has been written. */
bool guard_convict(Guard *guard) {
    guard->phase = GUARD_BROKEN;
    if (guard->player->methods->add_evidence)
        guard->player->methods->add_evidence(guard->player, &guard->violation);
    Violation *violation = &guard->violation;
    char *const said[] = {violation->reason, violation->reply, violation->log,
                          violation->exchanges};
    for (size_t i = 0; i < COUNT_OF(said); i++)
        secret_scrub(said[i]);
    return false;
}

/* Blames the caller, unless there is an earlier violation to keep. */
bool guard_refuse(Guard *guard, const char *reason) {
    if (guard->phase != GUARD_BROKEN)
        violation_set(&guard->violation, CAUSE_SEQUENCE, "%s", reason);
    guard->phase = GUARD_BROKEN;
    return false;
}

bool guard_judge_name(Guard *guard, const char *name) {
    if (name && !guard->named && strlen(name) < sizeof guard->name) {
        str_fit(guard->name, sizeof guard->name, name);
        guard->named = true;
        return true;
    }
    if (name && guard->named)
        violation_set(&guard->violation, CAUSE_NAME_CHANGED,
                      "its name changed from \"%.200s\" to \"%.200s\"", guard->name, name);
    else if (name)
        violation_set(&guard->violation, CAUSE_BAD_REPLY, "its name is longer than %d bytes",
                      PLAYER_NAME_SIZE - 1);
    return guard_convict(guard);
}

bool guard_fail_turn(Guard *guard, const State *state, const Move *move, const char *rule) {
    Violation *violation = &guard->violation;
    if (rule) {
        violation_set(violation, CAUSE_ILLEGAL_MOVE, "%s", rule);
        game_format_move(guard->game, state, *move, violation->reply);
    }
    game_format_state(guard->game, state, violation->position);
    return guard_convict(guard);
}

bool guard_count(Guard *guard, const Request *request, double *margin) {
    if (guard->phase != GUARD_PLAYING)
        return guard_refuse(guard, "a count was asked for outside a game");
    Player *player = guard->player;
    return player->methods->count(player, request, margin, &guard->violation) ||
           guard_convict(guard);
}

/* ---- A lone player ---- */

bool lone_player_explain(const LonePlayer *seat, Error *error) {
    return violation_to_error(&seat->guard.violation, seat->entrant->name, error);
}

bool guard_open(Guard *guard, const Entrant *entrant, Error *error) {
    guard_free(guard);
    guard_init(guard, entrant_create_player(entrant, error), entrant->rules->game);
    return guard->player &&
           (guard_name(guard) || violation_to_error(&guard->violation, entrant->name, error));
}

bool lone_player_open(LonePlayer *seat, const char *spec, const Rules *rules,
                      const EntrantSettings *settings, Error *error) {
    *seat = (LonePlayer){.entrant = entrant_open(spec, rules, settings, error)};
    return seat->entrant && guard_open(&seat->guard, seat->entrant, error);
}

void lone_player_close(LonePlayer *seat) {
    guard_free(&seat->guard);
    entrant_close(seat->entrant);
    seat->entrant = NULL;
}

bool lone_player_ask(LonePlayer *seat, const Request *request, uint64_t seed, Reply *reply,
                     Error *error) {
    const GameStart start = {
        .side = request->state->turn.side, .opponent = "opponent", .seed = seed};
    return (guard_start_game(&seat->guard, &start) && guard_turn(&seat->guard, request, reply) &&
            guard_end_game(&seat->guard, request->state, 0)) ||
           lone_player_explain(seat, error);
}

bool lone_player_advise(LonePlayer *seat, const Request *request, uint64_t seed, Move *move,
                        Error *error) {
    Reply reply = {0};
    const bool ok = lone_player_ask(seat, request, seed, &reply, error);
    *move = reply.move;
    return ok &&
           (!reply.resigns || FAIL_SYSTEM(error, "player \"%s\" resigns", seat->entrant->name));
}
