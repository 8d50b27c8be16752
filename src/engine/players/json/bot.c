#include "engine/players/json/bot.h"

#include "engine/players/json/format.h"
#include "process/net.h"
#include "process/stream.h"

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

/* Under another arena this one cannot watch a game's program, so its hash of the files may differ.
 */
bool bot_plays(const Bot *bot, const char *game) {
    const char *own = bot->rules.spec;
    return bot->rules.source ? strncmp(game, own, (size_t)(strrchr(own, '=') - own)) == 0
                             : str_equal(game, own);
}

static bool start_game(Bot *bot, Message *request, Error *error) {
    if (request->game && !bot_plays(bot, request->game) && bot->seat.guard.phase == GUARD_IDLE &&
        !bot_open_named(bot, request->game, error))
        return false;
    if (!request->seeded)
        request->start.seed = rng_next(&bot->seeds) & SEED_MAX;
    bot->side = (unsigned)request->start.side;
    return lone_player_start_game(&bot->seat, &request->start, error);
}

static bool take_turn(Bot *bot, const Message *message, Text *answer, Error *error) {
    const State *state = &message->state;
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
    if (!lone_player_turn(&bot->seat, &request, &reply, error))
        return false;
    protocol_add_reply(bot->rules.game, state, &reply, answer);
    return true;
}

/* Some referees ask for a move in a finished game. */
static bool answer_after_end(const Bot *bot, const Message *message, Text *answer) {
    AUTO(Text) move = {0};
    const bool answered = bot->seat.guard.phase == GUARD_PLAYING &&
                          protocol_add_move_after_end(bot->rules.game, message, &move);
    if (answered)
        text_format(answer, "{\"turn\":%s}", text_string(&move));
    return answered;
}

bool bot_answer(void *context, const json_t *message, Text *answer, Error *error) {
    Bot *bot = context;
    Message request;
    if (!protocol_read_message(message, &bot->rules, bot->side, &request, error))
        return false;
    if (request.kind == MESSAGE_NAME) {
        protocol_add_name(bot->rules.game, bot->name, wants_of(bot), answer);
        return guard_name(&bot->seat.guard) ||
               violation_to_error(&bot->seat.guard.violation, bot->name, error);
    }
    if (request.kind == MESSAGE_TURN)
        return answer_after_end(bot, &request, answer) || take_turn(bot, &request, answer, error);
    text_add(answer, "\"okay\"");
    return request.kind == MESSAGE_START
               ? start_game(bot, &request, error)
               : lone_player_end_game(&bot->seat, &request.state, request.points, error);
}

static int connect_as_told(int input, Error *error) {
    static const char shape[] = "{\"host\": string, \"port\": number}";
    json_auto_t *config = service_read_one(input, shape, error);
    if (!config)
        return -1;
    const char *host = json_string_value(lenient_member(config, "host"));
    uint16_t port = 0;
    const bool ok = (host || lenient_expected(shape, config, error)) &&
                    lenient_read_setting(config, "port", 1, UINT16_MAX, &port, error);
    return ok ? net_connect(host, port, NET_PATIENCE, error) : -1;
}

int bot_connect(const char *address, int input, Error *error) {
    return str_equal(address, "-") ? connect_as_told(input, error)
                                   : net_connect_to(address, NULL, NET_PATIENCE, error);
}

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
