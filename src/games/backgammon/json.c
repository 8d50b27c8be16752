#include "games/backgammon/json.h"

#include "games/backgammon/rules/cube.h"

static const char *const colors[] = {"black", "white"};

bool class_read_point(const json_t *value, unsigned side, unsigned *point, Error *error) {
    int64_t number = 0;
    if (lenient_is_integer(value, 1, 24, &number))
        *point = (unsigned)(side ? BAR - number : number);
    else if (lenient_is_word(value, "bar"))
        *point = BAR;
    else if (lenient_is_word(value, "home"))
        *point = OFF;
    else
        return lenient_expected("\"bar\", \"home\" or a point from 1 to 24", value, error);
    return true;
}

bool class_read_checkers(const json_t *board, Backgammon *position, Error *error) {
    if (!json_is_object(board))
        return lenient_expected("a board, {\"black\": [...], \"white\": [...]}", board, error);
    memset(position->checkers, 0, sizeof position->checkers);
    for (unsigned side = 0; side < 2; side++) {
        const json_t *list = lenient_member(board, colors[side]);
        if (!json_is_array(list))
            return lenient_expected("a list of 15 checkers", list, error) ||
                   FAIL_WITHIN(error, "board: %s: ", colors[side]);
        if (json_array_size(list) != CHECKERS)
            return FAIL_INPUT(error, "board: %s has %zu checkers, not 15", colors[side],
                              json_array_size(list));
        for (size_t i = 0; i < CHECKERS; i++) {
            unsigned point = 0;
            if (!class_read_point(json_array_get(list, i), side, &point, error))
                return FAIL_WITHIN(error, "board: %s's checker %zu: ", colors[side], i + 1);
            position->checkers[side][point]++;
        }
    }
    return true;
}

static bool read_board(const Rules *rules, const json_t *board, unsigned side, State *state,
                       Error *error) {
    *state = rules->initial;
    Backgammon *position = (Backgammon *)state;
    position->turn.side = (uint8_t)side;
    return class_read_checkers(board, position, error) &&
           (backgammon_settle(position, error) || FAIL_WITHIN(error, "board: "));
}

static bool read_dice(const json_t *value, Roll *roll, Error *error) {
    const size_t count = json_array_size(value);
    if (count != 2 && count != 4)
        return lenient_expected("dice, [a, b] or [a, a, a, a]", value, error);
    Dice dice = {1, 6};
    for (size_t i = 0; i < count; i++) {
        int64_t die = 0;
        if (!lenient_is_integer(json_array_get(value, i), 1, 6, &die))
            return lenient_expected("a die from 1 to 6", json_array_get(value, i), error) ||
                   FAIL_WITHIN(error, "dice: ");
        dice.high = die > dice.high ? (uint8_t)die : dice.high;
        dice.low = die < dice.low ? (uint8_t)die : dice.low;
    }
    *roll = dice_as_roll(dice);
    return count == 2 || dice.high == dice.low ||
           lenient_expected("four dice to be equal", value, error);
}

bool class_read_turn(const Game *game, const State *state, const json_t *value, Move *move,
                     const char **rule, Error *error) {
    const unsigned side = state->turn.side;
    *move = 0;
    *rule = NULL;
    if (cube_is_in_question(cubeful(state)))
        return json_is_string(value)
                   ? game_parse_move(game, state, json_string_value(value), move, error)
                   : lenient_expected(cubeful(state)->offered ? "\"take\" or \"drop\""
                                                              : "\"roll\" or \"double\"",
                                      value, error);
    if (!json_is_array(value))
        return lenient_expected("a turn, [[from, to], ...]", value, error);
    for (unsigned i = 0; i < json_array_size(value); i++) {
        const json_t *step = json_array_get(value, i);
        unsigned from = 0;
        unsigned to = 0;
        if (!(json_array_size(step) == 2 || lenient_expected("[from, to]", step, error)) ||
            !class_read_point(json_array_get(step, 0), side, &from, error) ||
            !class_read_point(json_array_get(step, 1), side, &to, error))
            return FAIL_WITHIN(error, "turn: step %u: ", i + 1);
        if (i >= STEPS_MAX)
            *rule = "a turn has at most four steps";
        else if (from == OFF)
            *rule = "a checker that is borne off cannot move again";
        else
            *move |= step_make(from, to, i);
    }
    return true;
}

/* Writes a cpos, then `after`. Returns the new end. */
static char *put_point(char *at, unsigned side, unsigned point, char after) {
    const unsigned number = side ? BAR - point : point;
    if (point == BAR || point == OFF) {
        at = stpcpy(at, point == BAR ? "\"bar\"" : "\"home\"");
    } else {
        if (number >= 10)
            *at++ = (char)('0' + number / 10);
        *at++ = (char)('0' + number % 10);
    }
    *at++ = after;
    return at;
}

void class_write_board(const Backgammon *position, Text *text) {
    char board[2 * (CHECKERS * sizeof "\"home\"" + sizeof "{\"black\":[") + 1];
    char *at = board;
    for (unsigned side = 0; side < 2; side++) {
        at = stpcpy(at, side ? ",\"white\":[" : "{\"black\":[");
        for (unsigned rank = 0; rank <= BAR; rank++) {
            /* The bar, rising numbers, home. */
            const unsigned point = side || rank == 0 || rank == BAR ? BAR - rank : rank;
            for (unsigned i = 0; i < position->checkers[side][point]; i++)
                at = put_point(at, side, point, ',');
        }
        at[-1] = ']';
    }
    *at++ = '}';
    text_add_bytes(text, board, (size_t)(at - board));
}

static void add_board(const Game *game, const State *state, Text *text) {
    class_write_board(backgammon(state), text);
}

static void add_dice(const Game *game, const State *state, Text *text) {
    const Dice roll = backgammon(state)->dice;
    const char high = (char)('0' + roll.high);
    const char low = (char)('0' + roll.low);
    const size_t length = cube_is_in_question(cubeful(state)) ? 1 : high == low ? 8 : 4;
    text_add_bytes(text, (char[]){'[', high, ',', low, ',', low, ',', low}, length);
    text_add_char(text, ']');
}

static void add_turn(const Game *game, const State *state, Move move, Text *text) {
    const unsigned side = state->turn.side;
    if (cube_is_in_question(cubeful(state))) {
        format_add_string(move_text(game, state, move).text, text);
        return;
    }
    text_add_char(text, '[');
    for (; move; move >>= 16) {
        char step[sizeof "[\"home\",\"home\"],"] = "[";
        char *at = put_point(step + 1, side, step_from(move, 0), ',');
        at = put_point(at, side, step_to(move, 0), ']');
        if (move >> 16)
            *at++ = ',';
        text_add_bytes(text, step, (size_t)(at - step));
    }
    text_add_char(text, ']');
}

/* The class's rules know no end of the game: whoever has checkers left must move them. */
static void add_turn_after_end(const Game *game, const State *finished, Roll roll, Text *text) {
    State state;
    game_after_roll(game, &state, finished, roll);
    AUTO_FREE Move *moves = game_new_moves(game);
    if (game_check(game, &state, moves[0]))
        game_generate(game, &state, moves);
    add_turn(game, &state, moves[0], text);
}

const JsonFormat class_format = {
    .add_position = add_board,
    .add_dice = add_dice,
    .add_move = add_turn,
    .read_position = read_board,
    .read_dice = read_dice,
    .read_move = class_read_turn,
    .stakes_extra = "cube",
    .add_move_after_end = add_turn_after_end,
};

static void add_cube_position(const Game *game, const State *state, Text *text) {
    static const char *const truth[] = {"false", "true"};
    const Cubeful *position = cubeful(state);
    const Stakes *stakes = &position->stakes;
    class_write_board(&position->board, text);
    text_truncate(text, text->length - 1);
    text_format(text, ",\"cube\":{\"value\":%d,\"owner\":", 1 << stakes->level);
    if (stakes->owner == CUBE_CENTRE)
        text_add(text, "null");
    else
        format_add_color(stakes->owner, text);
    text_format(text,
                ",\"offered\":%s,\"limit\":%d,\"jacoby\":%s,\"match\":%d,"
                "\"score\":{\"black\":%d,\"white\":%d},\"crawford\":%s,\"id\":\"%s\"}}",
                truth[position->offered], 1 << stakes->limit, truth[stakes->jacoby], stakes->length,
                stakes->score[0], stakes->score[1], truth[stakes->crawford],
                state_text(game, state).text);
}

static bool read_cube_position(const Rules *rules, const json_t *value, unsigned side, State *state,
                               Error *error) {
    const json_t *id = lenient_member(lenient_member(value, "cube"), "id");
    return json_is_string(id)
               ? rules_parse_state(rules, json_string_value(id), state, error)
               : lenient_expected("a board whose \"cube\" has an \"id\"", value, error);
}

const JsonFormat cube_json_format = {
    .add_position = add_cube_position,
    .add_dice = add_dice,
    .add_move = add_turn,
    .read_position = read_cube_position,
    .read_move = class_read_turn,
    .stakes_extra = "cube",
};
