#include "engine/players/json/bot.h"

bool bot_open(Bot *bot, const Rules *rules, Error *error) {
    bot_close(bot);
    bot->rules = *rules;
    if (!lone_player_open(&bot->seat, bot->player, &bot->rules, &bot->settings, error))
        return false;
    bot->record = record_new(bot->rules.game);
    if (!*bot->name)
        str_fit(bot->name, sizeof bot->name,
                bot->settings.name ? bot->settings.name : bot->seat.guard.name);
    return true;
}

bool bot_open_named(Bot *bot, const char *game, Error *error) {
    Rules rules;
    return rules_parse(game, &rules, error) && bot_open(bot, &rules, error);
}

void bot_close(Bot *bot) {
    lone_player_close(&bot->seat);
    record_free(&bot->record);
}

static Wants wants_of(const Bot *bot) {
    if (!bot->wants)
        return 0;
    const bool passes_on = entrant_deliberates(bot->seat.entrant);
    const bool needs_history = passes_on || bot->rules.game->repetition != REPETITION_FREE;
    const bool has_stakes =
        bot->rules.game->unstaked
            ? !bot->seat.guard.player->ignores_stakes
            : bot->rules.game->variant && bot->seat.entrant->strategy->knows_stakes;
    return bot->wants | (has_stakes ? WANTS_STAKES : 0) | (passes_on ? WANTS_CLOCKS : 0) |
           (needs_history ? WANTS_HISTORY : 0);
}

/* Under another arena this one cannot watch a game's program, so its files' hash may differ. */
bool bot_plays(const Bot *bot, const char *game) {
    const char *own = bot->rules.spec;
    if (bot->rules.source)
        return strncmp(game, own, (size_t)(strrchr(own, '=') - own)) == 0;
    Rules named;
    return str_equal(game, own) ||
           (rules_parse(game, &named, &(Error){0}) && str_equal(named.spec, own));
}

static bool start_game(Bot *bot, Message *request, Error *error) {
    if (bot->player && request->game && bot->seat.guard.phase == GUARD_IDLE &&
        !bot_plays(bot, request->game) && !bot_open_named(bot, request->game, error))
        return false;
    if (!request->seeded)
        request->start.seed = rng_next(&bot->seeds) & SEED_MAX;
    bot->side = (unsigned)request->start.side;
    return guard_start_game(&bot->seat.guard, &request->start) ||
           lone_player_explain(&bot->seat, error);
}

/* Some referees ask for a move in a finished game. */
static bool take_turn(Bot *bot, const Message *message, Text *answer, Error *error) {
    const State *state = &message->state;
    AUTO(Text) move = {0};
    if (bot->seat.guard.phase == GUARD_PLAYING &&
        protocol_add_move_after_end(bot->rules.game, message, &move)) {
        text_format(answer, "{\"turn\":%s}", move.bytes);
        return true;
    }
    Clocks clocks;
    if ((message->clocks &&
         !extras_read_clocks(message->clocks, state->turn.side, &clocks, error)) ||
        (message->history &&
         !extras_read_history(message->history, &bot->rules, state, &bot->record, error)))
        return false;
    Request request = message->history ? request_of_record(&bot->record) : (Request){0};
    request.state = state;
    request.clocks = message->clocks ? &clocks : NULL;
    Reply reply;
    if (!guard_turn(&bot->seat.guard, &request, &reply))
        return lone_player_explain(&bot->seat, error);
    protocol_add_reply(bot->rules.game, state, &reply, answer);
    return true;
}

bool bot_answer(Bot *bot, const json_t *message, Text *answer, Error *error) {
    Message request;
    if (!protocol_read_message(message, &bot->rules, bot->side, &request, error))
        return false;
    if (request.kind == MESSAGE_NAME) {
        protocol_add_name(bot->rules.game, bot->name, wants_of(bot), answer);
        return guard_name(&bot->seat.guard) ||
               violation_to_error(&bot->seat.guard.violation, bot->name, error);
    }
    if (request.kind == MESSAGE_TURN)
        return take_turn(bot, &request, answer, error);
    text_add(answer, "\"okay\"");
    if (request.kind == MESSAGE_START)
        return start_game(bot, &request, error);
    return guard_end_game(&bot->seat.guard, &request.state, request.points) ||
           lone_player_explain(&bot->seat, error);
}

bool served_game_end(Bot *bot, const State *state, Error *error) {
    return bot->seat.guard.phase != GUARD_PLAYING || guard_end_game(&bot->seat.guard, state, 0) ||
           lone_player_explain(&bot->seat, error);
}

bool served_game_turn(Bot *bot, const Request *request, Reply *reply, Error *error) {
    const unsigned side = request->state->turn.side;
    if (side != bot->side && !served_game_end(bot, request->state, error))
        return false;
    bot->side = side;
    Guard *guard = &bot->seat.guard;
    if (guard->phase != GUARD_PLAYING)
        guard_start_game(
            guard, &(GameStart){(int)side, "opponent", rng_next(&bot->seeds) & SEED_MAX, NULL});
    return guard_turn(guard, request, reply) || lone_player_explain(&bot->seat, error);
}
