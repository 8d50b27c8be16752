#include "engine/referee/lone_player.h"

static bool explain(const LonePlayer *seat, Error *error) {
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

bool lone_player_start_game(LonePlayer *seat, const GameStart *start, Error *error) {
    return guard_start_game(&seat->guard, start) || explain(seat, error);
}

bool lone_player_turn(LonePlayer *seat, const Request *request, Reply *reply, Error *error) {
    return guard_turn(&seat->guard, request, reply) || explain(seat, error);
}

bool lone_player_end_game(LonePlayer *seat, const State *state, int points, Error *error) {
    return guard_end_game(&seat->guard, state, points) || explain(seat, error);
}

bool lone_player_ask(LonePlayer *seat, const Request *request, uint64_t seed, Reply *reply,
                     Error *error) {
    const GameStart start = {
        .side = request->state->turn.side, .opponent = "opponent", .seed = seed};
    return lone_player_start_game(seat, &start, error) &&
           lone_player_turn(seat, request, reply, error) &&
           lone_player_end_game(seat, request->state, 0, error);
}

bool lone_player_advise(LonePlayer *seat, const Request *request, uint64_t seed, Move *move,
                        Error *error) {
    Reply reply = {0};
    const bool ok = lone_player_ask(seat, request, seed, &reply, error);
    *move = reply.move;
    return ok &&
           (!reply.resigns || FAIL_SYSTEM(error, "player \"%s\" resigns", seat->entrant->name));
}
