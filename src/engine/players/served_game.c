#include "engine/players/served_game.h"

bool served_game_end(Bot *bot, const State *state, Error *error) {
    return bot->seat.guard.phase != GUARD_PLAYING ||
           lone_player_end_game(&bot->seat, state, 0, error);
}

bool served_game_turn(Bot *bot, const Request *request, Reply *reply, Error *error) {
    const unsigned side = request->state->turn.side;
    if (side != bot->side && !served_game_end(bot, request->state, error))
        return false;
    bot->side = side;
    if (bot->seat.guard.phase != GUARD_PLAYING) {
        const GameStart start = {
            .side = (int)side, .opponent = "opponent", .seed = rng_next(&bot->seeds) & SEED_MAX};
        if (!lone_player_start_game(&bot->seat, &start, error))
            return false;
    }
    return lone_player_turn(&bot->seat, request, reply, error);
}
