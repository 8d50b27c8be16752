#include "engine/players/json/protocol.h"

#include "engine/players/json/extras.h"
#include "engine/players/json/format.h"
#include "engine/players/json/lenient.h"

#include <inttypes.h>
#include <math.h>

/* Extra number i is the bit 1 << i of Wants. */
static const char *const extras[] = {"game",   "seed",    "moves", "points",
                                     "clocks", "history", "cube",  "options"};

void protocol_add_position(const Game *game, const State *state, Text *text) {
    format_of(game)->add_position(game, state, text);
}

void protocol_add_dice(const Game *game, const State *state, Text *text) {
    format_of(game)->add_dice(game, state, text);
}

void protocol_add_move(const Game *game, const State *state, Move move, Text *text) {
    format_of(game)->add_move(game, state, move, text);
}

void protocol_add_reply(const Game *game, const State *state, const Reply *reply, Text *text) {
    text_add(text, reply->resigns ? "{\"resign\":true" : "{\"turn\":");
    if (!reply->resigns)
        protocol_add_move(game, state, reply->move, text);
    if (reply->scored)
        text_format(text, ",\"score\":%" PRId32, reply->score);
    if (reply->depth > 0)
        text_format(text, ",\"depth\":%d", reply->depth);
    text_add_char(text, '}');
}

bool protocol_add_move_after_end(const Game *game, const Message *request, Text *text) {
    const JsonFormat *format = format_of(game);
    if (!format->add_move_after_end || request->state.turn.phase != PHASE_OVER)
        return false;
    format->add_move_after_end(game, &request->state, request->roll, text);
    return true;
}

/* A value that is a number in JSON is sent as one. */
static void put_options(json_t *object, const PlayerOptions *options) {
    for (size_t i = 0; options && i < options->count; i++) {
        const PlayerOption *option = &options->items[i];
        json_t *name = json_from_text(option->name);
        json_t *value = json_loads(option->value, JSON_DECODE_ANY, NULL);
        json_put(object, json_string_value(name),
                 json_is_number(value) ? json_incref(value) : json_from_text(option->value));
        json_decref(value);
        json_decref(name);
    }
}

static void add_options(const PlayerOptions *given, const PlayerOptions *tuned, Text *line) {
    json_t *object = json_object();
    put_options(object, given);
    put_options(object, tuned);
    char *text = json_dumps(object, JSON_COMPACT | JSON_REAL_PRECISION(15));
    text_format(line, ",\"options\":%s", text);
    free(text);
    json_decref(object);
}

void protocol_write_start(const Rules *rules, const GameStart *start, const PlayerOptions *options,
                          Wants wants, Text *line) {
    text_add(line, "{\"start-game\":[");
    format_add_color((unsigned)start->side, line);
    text_add_char(line, ',');
    format_add_string(start->opponent, line);
    text_add_char(line, ']');
    if (wants & WANTS_GAME) {
        text_add(line, ",\"game\":");
        format_add_string(rules->spec, line);
    }
    if (wants & WANTS_SEED)
        text_format(line, ",\"seed\":%" PRIu64, start->seed);
    if (wants & WANTS_OPTIONS)
        add_options(options, start->tuned, line);
    text_add(line, "}\n");
}

static void add_choice(const Game *game, const State *state, Move move, Text *line) {
    State after;
    game_after(game, &after, state, move);
    const int side = state->turn.side;
    text_add(line, "{\"move\":");
    protocol_add_move(game, state, move, line);
    text_add(line, ",\"position\":");
    protocol_add_position(game, &after, line);
    if (after.turn.phase == PHASE_OVER)
        text_format(line, ",\"points\":%d}", game_points_for(game, &after, side));
    else
        text_format(line, ",\"value\":%d}", game_value_for(game, &after, side));
}

void protocol_write_turn(const Game *game, const Request *request, Wants wants, Move *moves,
                         Text *line) {
    const State *state = request->state;
    text_add(line, "{\"take-turn\":[");
    protocol_add_position(game, state, line);
    text_add_char(line, ',');
    protocol_add_dice(game, state, line);
    if (wants & WANTS_MOVES) {
        const size_t count = request_legal_moves(request, game, moves);
        for (size_t i = 0; i < count; i++) {
            text_add(line, i ? "," : "],\"moves\":[");
            add_choice(game, state, moves[i], line);
        }
    }
    text_add_char(line, ']');
    if (wants & WANTS_CLOCKS) {
        text_add(line, ",\"clocks\":");
        extras_add_clocks(request, line);
    }
    if (wants & WANTS_HISTORY) {
        text_add(line, ",\"history\":");
        extras_add_history(game, request, line);
    }
    text_add(line, "}\n");
}

void protocol_write_end(const Game *game, const State *state, int points, Wants wants, Text *line) {
    text_add(line, "{\"end-game\":[");
    protocol_add_position(game, state, line);
    text_add(line, points > 0 ? ",true]" : ",false]");
    if (wants & WANTS_POINTS)
        text_format(line, ",\"points\":%d", points);
    text_add(line, "}\n");
}

void protocol_add_name(const char *name, Wants wants, Text *line) {
    text_add(line, "{\"name\":");
    format_add_string(name, line);
    const char *before = ",\"wants\":[";
    for (size_t i = 0; i < COUNT_OF(extras); i++) {
        if (wants >> i & 1) {
            text_format(line, "%s\"%s\"", before, extras[i]);
            before = ",";
        }
    }
    text_add(line, wants ? "]}" : "}");
}

static bool refuse_reply(const char *request, const char *shape, const json_t *reply,
                         Violation *violation) {
    Error error;
    lenient_expected(shape, reply, &error);
    return FAIL_VIOLATION(violation, CAUSE_BAD_REPLY, "in answer to %s: %.400s", request,
                          error.message);
}

/* An unknown extra is passed over, so that a newer player can meet an older arena. */
bool protocol_read_name(const json_t *reply, const char **name, Wants *wants,
                        Violation *violation) {
    *name = json_string_value(lenient_member(reply, "name"));
    if (!*name)
        return refuse_reply("name", "{\"name\": string}", reply, violation);
    const json_t *list = lenient_member(reply, "wants");
    if (list && !json_is_array(list))
        return refuse_reply("name", "\"wants\" to be a list of strings", list, violation);
    *wants = 0;
    for (size_t i = 0; i < json_array_size(list); i++)
        for (size_t extra = 0; extra < COUNT_OF(extras); extra++)
            if (lenient_is_word(json_array_get(list, i), extras[extra]))
                *wants |= 1U << extra;
    return true;
}

bool protocol_read_okay(const json_t *reply, const char *request, Violation *violation) {
    return lenient_is_word(reply, "okay") || refuse_reply(request, "\"okay\"", reply, violation);
}

bool protocol_read_move(const json_t *value, const Game *game, const State *state, Move *move,
                        Violation *violation) {
    Error error;
    const char *rule = NULL;
    if (!format_of(game)->read_move(game, state, value, move, &rule, &error))
        return FAIL_VIOLATION(violation, CAUSE_BAD_REPLY, "%.500s", error.message);
    if (rule)
        *move = ~(Move)0; /* not the steps so far, which might be a legal move */
    return !rule || FAIL_VIOLATION(violation, CAUSE_ILLEGAL_MOVE, "%s", rule);
}

/* A player may use these keys for something of its own, so any other type is passed over. */
static void read_remarks(const json_t *answer, Reply *reply) {
    const json_t *score = lenient_member(answer, "score");
    reply->scored = json_is_number(score);
    reply->score = (int32_t)round(fmax(-INT32_MAX, fmin(INT32_MAX, json_number_value(score))));
    int64_t depth = 0;
    if (lenient_is_integer(lenient_member(answer, "depth"), 1, INT16_MAX, &depth))
        reply->depth = (int16_t)depth;
    const json_t *resign = lenient_member(answer, "resign");
    reply->resigns = json_is_true(resign);
}

bool protocol_read_turn(const json_t *answer, const Game *game, const State *state, Reply *reply,
                        Violation *violation) {
    read_remarks(answer, reply);
    if (reply->resigns)
        return true;
    const json_t *turn = lenient_member(answer, "turn");
    return turn ? protocol_read_move(turn, game, state, &reply->move, violation)
                : refuse_reply("take-turn", "{\"turn\": move}", answer, violation);
}

bool protocol_read_position(const json_t *position, const json_t *dice, const Rules *rules,
                            unsigned side, Message *request, Error *error) {
    const JsonFormat *format = format_of(rules->game);
    if (!format->read_position(rules, position, side, &request->state, error))
        return false;
    if (!format->read_dice)
        return true;
    if (!format->read_dice(dice, &request->roll, error))
        return false;
    if (request->state.turn.phase == PHASE_ROLL)
        rules->game->roll(rules->game, &request->state, request->roll);
    return true;
}

static bool read_start(const json_t *message, const json_t *pair, Message *request, Error *error) {
    unsigned side = 0;
    if (!format_read_color(json_array_get(pair, 0), &side, error))
        return false;
    request->start.side = (int)side;
    request->start.opponent = json_string_value(json_array_get(pair, 1));
    if (!request->start.opponent)
        return lenient_expected("the opponent's name", json_array_get(pair, 1), error);
    request->game = json_string_value(lenient_member(message, "game"));
    const json_t *seed = lenient_member(message, "seed");
    int64_t number = 0;
    if (seed && !lenient_is_integer(seed, 0, SEED_MAX, &number))
        return lenient_expected("a seed from 0 to 2^53 - 1", seed, error);
    request->seeded = seed != NULL;
    request->start.seed = (uint64_t)number;
    return true;
}

static bool read_end(const json_t *message, const json_t *pair, const Rules *rules, unsigned side,
                     Message *request, Error *error) {
    const json_t *won = json_array_get(pair, 1);
    if (!json_is_boolean(won))
        return lenient_expected("true or false", won, error);
    const json_t *given = lenient_member(message, "points");
    int64_t points = json_is_true(won) ? 1 : -1;
    if (given && !lenient_is_integer(given, -POINTS_LIMIT, POINTS_LIMIT, &points))
        return lenient_expected("the points won", given, error);
    request->points = (int)points;
    return format_of(rules->game)
        ->read_position(rules, json_array_get(pair, 0), side, &request->state, error);
}

bool protocol_read_message(const json_t *message, const Rules *rules, unsigned side,
                           Message *request, Error *error) {
    static const char *const keys[] = {"name", "start-game", "take-turn", "end-game"};
    *request = (Message){.kind = MESSAGE_NAME};
    if (lenient_is_word(message, keys[MESSAGE_NAME]))
        return true;
    const json_t *pair = NULL;
    while (!pair && request->kind < MESSAGE_END)
        pair = lenient_member(message, keys[++request->kind]);
    if (!pair)
        return lenient_expected("\"name\", start-game, take-turn or end-game", message, error);
    request->clocks = lenient_member(message, "clocks");
    request->history = lenient_member(message, "history");
    bool ok = json_array_size(pair) == 2 || lenient_expected("a list of two", pair, error);
    if (ok && request->kind == MESSAGE_START)
        ok = read_start(message, pair, request, error);
    else if (ok && request->kind == MESSAGE_TURN)
        ok = protocol_read_position(json_array_get(pair, 0), json_array_get(pair, 1), rules, side,
                                    request, error);
    else if (ok)
        ok = read_end(message, pair, rules, side, request, error);
    return ok || FAIL_WITHIN(error, "%s: ", keys[request->kind]);
}
