#include "engine/protocols/json/protocol.h"

#include "classroom/class_format.h"

#include <inttypes.h>
#include <stdio.h>

/* Extra number i is the bit 1 << i of Wants. */
static const char *const extras[] = {"game", "seed", "moves", "points"};

static bool is_class_game(const Game *game) {
    return game == &backgammon_game;
}

static void add_string(const char *string, Text *text) {
    size_t plain = 0;
    while (string[plain] >= ' ' && string[plain] <= '~' && !strchr("\"\\", string[plain]))
        plain++;
    if (string[plain]) {
        char *escaped = json_to_line(json_from_text(string));
        text_add(text, escaped);
        free(escaped);
        return;
    }
    text_add_char(text, '"');
    text_add_bytes(text, string, plain);
    text_add_char(text, '"');
}

void protocol_add_position(const Game *game, const State *state, Text *text) {
    if (is_class_game(game)) {
        class_write_board(backgammon(state), text);
        return;
    }
    char position[STATE_TEXT_SIZE];
    game_format_state(game, state, position);
    add_string(position, text);
}

void protocol_add_dice(const Game *game, const State *state, Text *text) {
    if (is_class_game(game))
        class_write_dice(backgammon(state)->dice, text);
    else
        text_add(text, "[]");
}

void protocol_add_move(const Game *game, const State *state, Move move, Text *text) {
    if (is_class_game(game)) {
        class_write_turn(state->turn.side, move, text);
        return;
    }
    char written[MOVE_TEXT_SIZE];
    game_format_move(game, state, move, written);
    add_string(written, text);
}

void protocol_write_start(const Rules *rules, const GameStart *start, Wants wants, Text *line) {
    text_add(line, "{\"start-game\":[");
    class_write_color((unsigned)start->side, line);
    text_add_char(line, ',');
    add_string(start->opponent, line);
    text_add_char(line, ']');
    if (wants & WANTS_GAME) {
        text_add(line, ",\"game\":");
        add_string(rules->spec, line);
    }
    if (wants & WANTS_SEED)
        text_format(line, ",\"seed\":%" PRIu64, start->seed);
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

void protocol_write_turn(const Game *game, const State *state, Wants wants, Move *moves,
                         Text *line) {
    text_add(line, "{\"take-turn\":[");
    protocol_add_position(game, state, line);
    text_add_char(line, ',');
    protocol_add_dice(game, state, line);
    if (wants & WANTS_MOVES) {
        const size_t count = game_generate(game, state, moves);
        for (size_t i = 0; i < count; i++) {
            text_add(line, i ? "," : "],\"moves\":[");
            add_choice(game, state, moves[i], line);
        }
    }
    text_add(line, "]}\n");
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
    add_string(name, line);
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
    class_expected(shape, reply, &error);
    return FAIL_VIOLATION(violation, CAUSE_BAD_REPLY, "in answer to %s: %.400s", request,
                          error.message);
}

/* An unknown extra is passed over, so that a newer player can meet an older arena. */
bool protocol_read_name(const json_t *reply, const char **name, Wants *wants,
                        Violation *violation) {
    *name = json_string_value(class_member(reply, "name"));
    if (!*name)
        return refuse_reply("name", "{\"name\": string}", reply, violation);
    const json_t *list = class_member(reply, "wants");
    if (list && !json_is_array(list))
        return refuse_reply("name", "\"wants\" to be a list of strings", list, violation);
    *wants = 0;
    for (size_t i = 0; i < json_array_size(list); i++)
        for (size_t extra = 0; extra < COUNT_OF(extras); extra++)
            if (class_is_word(json_array_get(list, i), extras[extra]))
                *wants |= 1U << extra;
    return true;
}

bool protocol_read_okay(const json_t *reply, const char *request, Violation *violation) {
    return class_is_word(reply, "okay") || refuse_reply(request, "\"okay\"", reply, violation);
}

static bool read_text_move(const json_t *value, const Game *game, const State *state, Move *move,
                           Error *error) {
    char digits[24];
    const char *text = json_string_value(value);
    int64_t number = 0;
    if (class_is_integer(value, -SEED_MAX, SEED_MAX, &number)) {
        snprintf(digits, sizeof digits, "%" PRId64, number);
        text = digits;
    }
    return text ? game_parse_move(game, state, text, move, error)
                : class_expected("a move, as a string", value, error);
}

bool protocol_read_move(const json_t *value, const Game *game, const State *state, Move *move,
                        Violation *violation) {
    Error error;
    const char *rule = NULL;
    if (is_class_game(game) ? !class_read_turn(value, state->turn.side, move, &rule, &error)
                            : !read_text_move(value, game, state, move, &error))
        return FAIL_VIOLATION(violation, CAUSE_BAD_REPLY, "%.500s", error.message);
    if (rule)
        *move = ~(Move)0; /* not the steps so far, which might be a legal move */
    return !rule || FAIL_VIOLATION(violation, CAUSE_ILLEGAL_MOVE, "%s", rule);
}

bool protocol_read_turn(const json_t *reply, const Game *game, const State *state, Move *move,
                        Violation *violation) {
    const json_t *turn = class_member(reply, "turn");
    return turn ? protocol_read_move(turn, game, state, move, violation)
                : refuse_reply("take-turn", "{\"turn\": move}", reply, violation);
}

static bool read_state(const json_t *value, const Rules *rules, unsigned side, State *state,
                       Error *error) {
    *state = rules->initial;
    if (is_class_game(rules->game))
        return class_read_board(value, side, state, error);
    return json_is_string(value) ? rules_parse_state(rules, json_string_value(value), state, error)
                                 : class_expected("a position, as a string", value, error);
}

bool protocol_read_position(const json_t *position, const json_t *dice, const Rules *rules,
                            unsigned side, Message *request, Error *error) {
    if (!read_state(position, rules, side, &request->state, error))
        return false;
    if (!is_class_game(rules->game))
        return true;
    if (!class_read_dice(dice, &request->roll, error))
        return false;
    if (request->state.turn.phase == PHASE_ROLL)
        rules->game->roll(rules->game, &request->state, dice_as_roll(request->roll));
    return true;
}

static bool read_start(const json_t *message, const json_t *pair, Message *request, Error *error) {
    unsigned side = 0;
    if (!class_read_color(json_array_get(pair, 0), &side, error))
        return false;
    request->start.side = (int)side;
    request->start.opponent = json_string_value(json_array_get(pair, 1));
    if (!request->start.opponent)
        return class_expected("the opponent's name", json_array_get(pair, 1), error);
    request->game = json_string_value(class_member(message, "game"));
    const json_t *seed = class_member(message, "seed");
    int64_t number = 0;
    if (seed && !class_is_integer(seed, 0, SEED_MAX, &number))
        return class_expected("a seed from 0 to 2^53 - 1", seed, error);
    request->seeded = seed != NULL;
    request->start.seed = (uint64_t)number;
    return true;
}

static bool read_end(const json_t *message, const json_t *pair, const Rules *rules, unsigned side,
                     Message *request, Error *error) {
    const json_t *won = json_array_get(pair, 1);
    if (!json_is_boolean(won))
        return class_expected("true or false", won, error);
    const json_t *given = class_member(message, "points");
    const int most = rules->game->most_points;
    int64_t points = json_is_true(won) ? 1 : -1;
    if (given && !class_is_integer(given, -most, most, &points))
        return class_expected("the points won", given, error);
    request->points = (int)points;
    return read_state(json_array_get(pair, 0), rules, side, &request->state, error);
}

bool protocol_read_message(const json_t *message, const Rules *rules, unsigned side,
                           Message *request, Error *error) {
    static const char *const keys[] = {"name", "start-game", "take-turn", "end-game"};
    *request = (Message){.kind = MESSAGE_NAME};
    if (class_is_word(message, keys[MESSAGE_NAME]))
        return true;
    const json_t *pair = NULL;
    while (!pair && request->kind < MESSAGE_END)
        pair = class_member(message, keys[++request->kind]);
    if (!pair)
        return class_expected("\"name\", start-game, take-turn or end-game", message, error);
    bool ok = json_array_size(pair) == 2 || class_expected("a list of two", pair, error);
    if (ok && request->kind == MESSAGE_START)
        ok = read_start(message, pair, request, error);
    else if (ok && request->kind == MESSAGE_TURN)
        ok = protocol_read_position(json_array_get(pair, 0), json_array_get(pair, 1), rules, side,
                                    request, error);
    else if (ok)
        ok = read_end(message, pair, rules, side, request, error);
    return ok || FAIL_WITHIN(error, "%s: ", keys[request->kind]);
}
