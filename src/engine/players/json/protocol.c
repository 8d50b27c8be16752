#include "engine/players/json/protocol.h"

#include "base/secret.h"

#include <inttypes.h>
#include <math.h>

/* ---- Clocks and history ---- */

#define ENDLESS_MARGIN 1e9 /* seconds */

enum { LEFT, INCREMENT, MOVES_TO_GO, MOVE_TIME, NODES, DEPTH, CLOCK_KEYS };

static const struct {
    const char *name;
    int64_t most;
} clock_keys[CLOCK_KEYS] = {
    [LEFT] = {"left_ms", SEED_MAX},
    [INCREMENT] = {"increment_ms", SEED_MAX},
    [MOVES_TO_GO] = {"moves_to_go", UINT32_MAX},
    [MOVE_TIME] = {"move_ms", SEED_MAX},
    [NODES] = {"nodes", SEED_MAX},
    [DEPTH] = {"depth", UINT32_MAX},
};

/* Rounded down, but not for the error in a decimal fraction. */
static int64_t milliseconds(double seconds) {
    return (int64_t)floor(seconds * 1000 + 1e-6);
}

static void add_clock(const Clock *clock, Text *text) {
    const TimeControl *control = &clock->control;
    const int64_t values[CLOCK_KEYS] = {
        [LEFT] = milliseconds(clock->left), [INCREMENT] = milliseconds(control->increment),
        [MOVES_TO_GO] = clock->moves_to_go, [MOVE_TIME] = milliseconds(control->move_time),
        [NODES] = (int64_t)control->nodes,  [DEPTH] = control->depth,
    };
    const char *before = "";
    text_add_char(text, '{');
    for (size_t key = 0; key < CLOCK_KEYS; key++) {
        if (key <= INCREMENT ? control->base > 0 : values[key] > 0) {
            text_format(text, "%s\"%s\":%" PRId64, before, clock_keys[key].name, values[key]);
            before = ",";
        }
    }
    text_add_char(text, '}');
}

static void add_clocks(const Request *request, Text *text) {
    static const Clocks none;
    const Clocks *clocks = request->clocks ? request->clocks : &none;
    const unsigned side = request->state->turn.side;
    text_add(text, "{\"own\":");
    add_clock(&clocks->of[side], text);
    text_add(text, ",\"opponent\":");
    add_clock(&clocks->of[!side], text);
    text_add_char(text, '}');
}

static bool read_clock(const json_t *value, Clock *clock, Error *error) {
    int64_t values[CLOCK_KEYS] = {0};
    for (size_t key = 0; key < CLOCK_KEYS; key++) {
        const json_t *given = lenient_member(value, clock_keys[key].name);
        if (given && !lenient_is_integer(given, 0, clock_keys[key].most, &values[key])) {
            lenient_expected("a whole number, 0 or more", given, error);
            return FAIL_WITHIN(error, "%s: ", clock_keys[key].name);
        }
    }
    const double left = (double)values[LEFT] / 1000;
    const TimeControl control = {
        .base = lenient_member(value, clock_keys[LEFT].name) ? fmax(left, 0.001) : 0,
        .increment = (double)values[INCREMENT] / 1000,
        .period = (uint32_t)values[MOVES_TO_GO],
        .move_time = (double)values[MOVE_TIME] / 1000,
        .nodes = (uint64_t)values[NODES],
        .depth = (uint32_t)values[DEPTH],
    };
    *clock = (Clock){control, ENDLESS_MARGIN, left, control.period};
    return true;
}

bool extras_read_clocks(const json_t *value, unsigned side, Clocks *clocks, Error *error) {
    return (read_clock(lenient_member(value, "own"), &clocks->of[side], error) &&
            read_clock(lenient_member(value, "opponent"), &clocks->of[!side], error)) ||
           FAIL_WITHIN(error, "clocks: ");
}

static void add_history(const Game *game, const Request *request, Text *text) {
    const History *history = request->history;
    State state;
    game_copy(game, &state, history ? &history->start : request->state);
    text_add(text, "{\"start\":");
    format_of(game)->add_position(game, &state, text);
    text_add(text, ",\"color\":");
    format_add_color(state.turn.side, text);
    if (format_of(game)->read_dice && state.turn.phase == PHASE_MOVE) {
        text_add(text, ",\"dice\":");
        format_of(game)->add_dice(game, &state, text);
    }
    text_add(text, ",\"steps\":[");
    for (size_t i = 0; history && i < history->count; i++) {
        const Step *step = &history->steps[i];
        text_add(text, i ? ",{" : "{");
        if (step->is_roll) {
            text_add(text, "\"roll\":");
            format_add_string(roll_text(game, step->roll).text, text);
            game->roll(game, &state, step->roll);
        } else {
            text_add(text, "\"color\":");
            format_add_color(step->side, text);
            text_add(text, ",\"move\":");
            format_of(game)->add_move(game, &state, step->move, text);
            game_apply(game, &state, step->move);
        }
        text_add_char(text, '}');
    }
    text_add(text, "]}");
}

static bool read_start(const json_t *value, const Rules *rules, GameRecord *record, Error *error) {
    const JsonFormat *format = format_of(rules->game);
    const json_t *dice = format->read_dice ? lenient_member(value, "dice") : NULL;
    unsigned side = 0;
    State start;
    Roll roll = 0;
    if (!format_read_color(lenient_member(value, "color"), &side, error) ||
        !format->read_position(rules, lenient_member(value, "start"), side, &start, error) ||
        (dice && !format->read_dice(dice, &roll, error)))
        return false;
    if (dice && start.turn.phase == PHASE_ROLL)
        rules->game->roll(rules->game, &start, roll);
    record_start(record, &start, (Rng){0});
    return true;
}

static bool read_step(const json_t *step, GameRecord *record, Error *error) {
    const Game *game = record->game;
    if (record_is_over(record))
        return FAIL_INPUT(error, "the game is already over");
    if (record->state.turn.phase == PHASE_ROLL) {
        const char *text = json_string_value(lenient_member(step, "roll"));
        Roll roll = 0;
        const bool ok = text ? game->parse_roll(game, &record->state, text, &roll, error)
                             : lenient_expected("{\"roll\": string}", step, error);
        if (ok)
            record_roll(record, roll);
        return ok;
    }
    Move move = 0;
    const char *rule = NULL;
    if (!format_of(game)->read_move(game, &record->state, lenient_member(step, "move"), &move,
                                    &rule, error))
        return false;
    rule = rule ? rule : record_check(record, move);
    if (rule)
        return FAIL_INPUT(error, "the move is illegal: %s", rule);
    record_play(record, move);
    return true;
}

bool extras_read_history(const json_t *value, const Rules *rules, const State *state,
                         GameRecord *record, Error *error) {
    if (!read_start(value, rules, record, error))
        return FAIL_WITHIN(error, "history: ");
    const json_t *steps = lenient_member(value, "steps");
    for (size_t i = 0; i < json_array_size(steps); i++)
        if (!read_step(json_array_get(steps, i), record, error))
            return FAIL_WITHIN(error, "history: step %zu: ", i + 1);
    /* By their text, which is all that a message says of a position. */
    return str_equal(state_text(rules->game, &record->state).text,
                     state_text(rules->game, state).text) ||
           FAIL_INPUT(error, "history: it does not lead to the position of take-turn");
}

/* ---- Messages ---- */

enum { EXTRAS = 10 };

/* Extra number i is the bit 1 << i of Wants. NULL if this game has no such. */
static const char *extra_name(const Game *game, size_t i) {
    const char *const names[EXTRAS] = {
        "game",    "seed",  "moves", "points", "clocks", "history", format_of(game)->stakes_extra,
        "options", "board", "many"};
    return names[i];
}

void protocol_add_reply(const Game *game, const State *state, const Reply *reply, Text *text) {
    text_add(text, reply->resigns ? "{\"resign\":true" : "{\"turn\":");
    if (!reply->resigns)
        format_of(game)->add_move(game, state, reply->move, text);
    if (reply->scored)
        text_format(text, ",\"score\":%" PRId32, reply->score);
    if (reply->depth > 0)
        text_format(text, ",\"depth\":%d", reply->depth);
    if (reply->info)
        text_format(text, ",\"info\":%s", reply->info);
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
        json_auto_t *name = json_from_text(option->name);
        json_auto_t *value = json_loads(option->value, JSON_DECODE_ANY, NULL);
        json_put(object, json_string_value(name),
                 json_is_number(value) ? json_incref(value) : json_from_text(option->value));
    }
}

static void begin_message(const char *key, Address to) {
    text_add(to.text, to.wants & WANTS_MANY ? ",{\"id\":" : "{");
    if (to.wants & WANTS_MANY) {
        text_add_integer(to.text, (int64_t)to.id);
        text_add_char(to.text, ',');
    }
    text_add(to.text, key);
}

static void end_message(Address to) {
    text_add(to.text, to.wants & WANTS_MANY ? "}" : "}\n");
}

void protocol_end_batch(Text *batch) {
    batch->bytes[0] = '[';
    text_add(batch, "]\n");
}

static void add_board(const Game *game, const State *state, Text *line) {
    int8_t cells[BOARD_SIZE_MAX];
    const size_t size = board_size(game->board(game, state, cells));
    text_add(line, ",\"board\":");
    for (size_t i = 0; i < size; i++) {
        text_add_char(line, i ? ',' : '[');
        text_add_integer(line, cells[i]);
    }
    text_add_char(line, ']');
}

void protocol_write_start(const Rules *rules, const GameStart *start, const PlayerOptions *options,
                          Address to) {
    Text *line = to.text;
    begin_message("\"start-game\":[", to);
    format_add_color((unsigned)start->side, line);
    text_add_char(line, ',');
    format_add_string(start->opponent, line);
    text_add_char(line, ']');
    if (to.wants & WANTS_GAME) {
        text_add(line, ",\"game\":");
        format_add_string(rules->spec, line);
    }
    if (to.wants & WANTS_SEED)
        text_format(line, ",\"seed\":%" PRIu64, start->seed);
    if (to.wants & WANTS_OPTIONS) {
        json_auto_t *object = json_object();
        put_options(object, options);
        put_options(object, start->tuned);
        AUTO_FREE char *text = json_dumps(object, JSON_COMPACT | JSON_REAL_PRECISION(15));
        text_format(line, ",\"options\":%s", text);
    }
    if (to.wants & WANTS_BOARD && rules->game->board) {
        const BoardShape shape =
            rules->game->board(rules->game, &rules->initial, (int8_t[BOARD_SIZE_MAX]){0});
        for (size_t i = 0; i < COUNT_OF(shape.sizes) && shape.sizes[i]; i++)
            text_format(line, "%s%u", i ? "," : ",\"shape\":[", shape.sizes[i]);
        text_add_char(line, ']');
    }
    end_message(to);
}

static void add_choice(const Game *game, const State *state, Move move, Text *line) {
    State after;
    game_after(game, &after, state, move);
    const int side = state->turn.side;
    text_add(line, "{\"move\":");
    format_of(game)->add_move(game, state, move, line);
    text_add(line, ",\"position\":");
    format_of(game)->add_position(game, &after, line);
    if (after.turn.phase == PHASE_OVER)
        text_format(line, ",\"points\":%d}", game_points_for(game, &after, side));
    else
        text_format(line, ",\"value\":%d}", game_value_for(game, &after, side));
}

void protocol_write_turn(const Game *game, const Request *request, Move *moves, Address to) {
    const State *state = request->state;
    Text *line = to.text;
    begin_message("\"take-turn\":[", to);
    format_of(game)->add_position(game, state, line);
    text_add_char(line, ',');
    format_of(game)->add_dice(game, state, line);
    if (to.wants & WANTS_MOVES) {
        const size_t count = request_legal_moves(request, game, moves);
        for (size_t i = 0; i < count; i++) {
            text_add(line, i ? "," : "],\"moves\":[");
            add_choice(game, state, moves[i], line);
        }
    }
    text_add_char(line, ']');
    if (to.wants & WANTS_CLOCKS) {
        text_add(line, ",\"clocks\":");
        add_clocks(request, line);
    }
    if (to.wants & WANTS_HISTORY) {
        text_add(line, ",\"history\":");
        add_history(game, request, line);
    }
    if (to.wants & WANTS_BOARD && game->board)
        add_board(game, state, line);
    end_message(to);
}

void protocol_write_end(const Game *game, const State *state, int points, Address to) {
    begin_message("\"end-game\":[", to);
    format_of(game)->add_position(game, state, to.text);
    text_add(to.text, points > 0 ? ",true]" : ",false]");
    if (to.wants & WANTS_POINTS)
        text_format(to.text, ",\"points\":%d", points);
    end_message(to);
}

void protocol_add_name(const Game *game, const char *name, Wants wants, Text *line) {
    text_add(line, "{\"name\":");
    format_add_string(name, line);
    const char *before = ",\"wants\":[";
    for (size_t i = 0; i < EXTRAS; i++) {
        if (wants >> i & 1 && extra_name(game, i)) {
            text_format(line, "%s\"%s\"", before, extra_name(game, i));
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
bool protocol_read_name(const json_t *reply, const Game *game, Greeting *greeting,
                        Violation *violation) {
    str_replace(&greeting->name, json_string_value(lenient_member(reply, "name")));
    if (!greeting->name)
        return refuse_reply("name", "{\"name\": string}", reply, violation);
    const json_t *list = lenient_member(reply, "wants");
    if (list && !json_is_array(list))
        return refuse_reply("name", "\"wants\" to be a list of strings", list, violation);
    greeting->wants = 0;
    for (size_t i = 0; i < json_array_size(list); i++)
        for (size_t extra = 0; extra < EXTRAS; extra++)
            if (extra_name(game, extra) &&
                lenient_is_word(json_array_get(list, i), extra_name(game, extra)))
                greeting->wants |= 1U << extra;
    const json_t *given =
        greeting->wants & WANTS_MANY ? lenient_member(reply, "concurrency") : NULL;
    int64_t concurrency = CONCURRENCY_DEFAULT;
    const bool ok = !given || lenient_is_integer(given, 1, CONCURRENCY_MAX, &concurrency);
    greeting->concurrency = (size_t)concurrency;
    return ok || refuse_reply("name", "a \"concurrency\" from 1 to 50,000", given, violation);
}

bool protocol_read_id(const json_t *answer, uint64_t *id, Violation *violation) {
    int64_t number = 0;
    const bool ok = lenient_is_integer(lenient_member(answer, "id"), 0, SEED_MAX, &number);
    *id = (uint64_t)number;
    return ok ||
           refuse_reply("take-turn",
                        "{\"id\": number, \"turn\": move}, and no answer to any other message",
                        answer, violation);
}

const char *protocol_read_unavailable(const json_t *answer) {
    const json_t *reason =
        lenient_member(answer, "turn") ? NULL : lenient_member(answer, "unavailable");
    return json_is_true(reason) ? "" : json_string_value(reason);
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

/* An object past the limit is no forfeit, and is not dropped in silence either. */
static const char *keep_info(const json_t *object, Text *info) {
    AUTO_FREE char *text = json_dumps(object, JSON_COMPACT | JSON_REAL_PRECISION(15));
    secret_scrub(text);
    text_clear(info);
    strlen(text) > INFO_SIZE_MAX ? text_format(info, "{\"omitted_bytes\":%zu}", strlen(text))
                                 : text_add(info, text);
    return info->bytes;
}

/* A player may use the optional keys for something of its own, so any other type is passed over. */
bool protocol_read_turn(const json_t *answer, const Game *game, const State *state, Reply *reply,
                        Text *info, Violation *violation) {
    const json_t *turn = lenient_member(answer, "turn");
    if (turn && json_object_size(answer) == 1U + (json_object_get(answer, "id") != NULL))
        return protocol_read_move(turn, game, state, &reply->move, violation);
    const json_t *object = lenient_member(answer, "info");
    reply->info = json_object_size(object) > 0 ? keep_info(object, info) : NULL;
    const json_t *score = lenient_member(answer, "score");
    reply->scored = json_is_number(score);
    reply->score = (int32_t)round(fmax(-INT32_MAX, fmin(INT32_MAX, json_number_value(score))));
    int64_t depth = 0;
    if (lenient_is_integer(lenient_member(answer, "depth"), 1, INT16_MAX, &depth))
        reply->depth = (int16_t)depth;
    if ((reply->resigns = json_is_true(lenient_member(answer, "resign"))))
        return true;
    return turn ? protocol_read_move(turn, game, state, &reply->move, violation)
                : refuse_reply("take-turn", "{\"turn\": move}", answer, violation);
}

bool protocol_read_position(const json_t *position, const json_t *dice, const Rules *rules,
                            unsigned side, Message *request, Error *error) {
    const JsonFormat *format = format_of(rules->game);
    if (!format->read_position(rules, position, side, &request->state, error) ||
        (format->read_dice && !format->read_dice(dice, &request->roll, error)))
        return false;
    if (format->read_dice && request->state.turn.phase == PHASE_ROLL)
        rules->game->roll(rules->game, &request->state, request->roll);
    return true;
}

static bool read_start_game(const json_t *message, const json_t *pair, Message *request,
                            Error *error) {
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
    static const char *const keys[] = {"name", "take-turn", "start-game", "end-game"};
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
    const bool ok = json_array_size(pair) != 2 ? lenient_expected("a list of two", pair, error)
                    : request->kind == MESSAGE_START
                        ? read_start_game(message, pair, request, error)
                    : request->kind == MESSAGE_END
                        ? read_end(message, pair, rules, side, request, error)
                        : protocol_read_position(json_array_get(pair, 0), json_array_get(pair, 1),
                                                 rules, side, request, error);
    return ok || FAIL_WITHIN(error, "%s: ", keys[request->kind]);
}
