#include "classroom/class_format.h"

#include "base/number.h"
#include "base/str.h"

static const char *const colors[] = {"black", "white"};

json_t *class_member(const json_t *object, const char *key) {
    json_t *exact = json_object_get(object, key);
    if (exact || !json_is_object(object))
        return exact;
    json_t *members = NULL; /* Jansson's iterators want a mutable object, and change nothing */
    memcpy(&members, &object, sizeof(json_t *));
    for (void *at = json_object_iter(members); at; at = json_object_iter_next(members, at))
        if (str_same_name(json_object_iter_key(at), key))
            return json_object_iter_value(at);
    return NULL;
}

bool class_is_word(const json_t *value, const char *word) {
    const char *text = json_string_value(value);
    char copy[32];
    if (!text || strlen(text) >= sizeof copy)
        return false;
    str_fit(copy, sizeof copy, text);
    return str_same_name(str_trim(copy), word);
}

bool class_expected(const char *what, const json_t *value, Error *error) {
    char *text = value ? json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY) : NULL;
    char shown[64];
    str_fit(shown, sizeof shown, text ? text : "");
    if (text)
        error_set(error, ERROR_INPUT, "expected %s, not %s%s", what, shown,
                  strlen(text) > strlen(shown) ? "..." : "");
    else
        error_set(error, ERROR_INPUT, "expected %s, but it is missing", what);
    free(text);
    return false;
}

bool class_is_integer(const json_t *value, int64_t low, int64_t high, int64_t *number) {
    const double real = json_number_value(value);
    if (!json_is_number(value) || real < (double)low || real > (double)high)
        return false;
    *number = (int64_t)real;
    return (double)*number == real;
}

bool class_read_setting(const json_t *config, const char *key, uint16_t low, uint16_t high,
                        uint16_t *setting, Error *error) {
    const json_t *value = class_member(config, key);
    const char *text = json_string_value(value);
    int64_t number = 0;
    const bool ok = text ? number_parse_integer(text, low, high, &number, error)
                         : class_is_integer(value, low, high, &number);
    *setting = (uint16_t)number;
    char what[80];
    snprintf(what, sizeof what, "\"%s\" to be from %u to %u", key, low, high);
    return ok || class_expected(what, value, error);
}

bool class_read_color(const json_t *value, unsigned *side, Error *error) {
    *side = class_is_word(value, colors[1]);
    return *side || class_is_word(value, colors[0]) ||
           class_expected("\"black\" or \"white\"", value, error);
}

bool class_read_point(const json_t *value, unsigned side, unsigned *point, Error *error) {
    int64_t number = 0;
    if (class_is_integer(value, 1, 24, &number))
        *point = (unsigned)(side ? BAR - number : number);
    else if (class_is_word(value, "bar"))
        *point = BAR;
    else if (class_is_word(value, "home"))
        *point = OFF;
    else
        return class_expected("\"bar\", \"home\" or a point from 1 to 24", value, error);
    return true;
}

bool class_read_checkers(const json_t *board, Backgammon *position, Error *error) {
    if (!json_is_object(board))
        return class_expected("a board, {\"black\": [...], \"white\": [...]}", board, error);
    memset(position->checkers, 0, sizeof position->checkers);
    for (unsigned side = 0; side < 2; side++) {
        const json_t *list = class_member(board, colors[side]);
        if (!json_is_array(list))
            return class_expected("a list of 15 checkers", list, error) ||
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

bool class_read_board(const json_t *board, unsigned side, State *state, Error *error) {
    Backgammon *position = (Backgammon *)state;
    position->turn.side = (uint8_t)side;
    return class_read_checkers(board, position, error) &&
           (backgammon_settle(position, error) || FAIL_WITHIN(error, "board: "));
}

bool class_read_dice(const json_t *value, Dice *roll, Error *error) {
    const size_t count = json_array_size(value);
    if (count != 2 && count != 4)
        return class_expected("dice, [a, b] or [a, a, a, a]", value, error);
    *roll = (Dice){1, 6};
    for (size_t i = 0; i < count; i++) {
        int64_t die = 0;
        if (!class_is_integer(json_array_get(value, i), 1, 6, &die))
            return class_expected("a die from 1 to 6", json_array_get(value, i), error) ||
                   FAIL_WITHIN(error, "dice: ");
        roll->high = die > roll->high ? (uint8_t)die : roll->high;
        roll->low = die < roll->low ? (uint8_t)die : roll->low;
    }
    return count == 2 || roll->high == roll->low ||
           class_expected("four dice to be equal", value, error);
}

bool class_read_turn(const json_t *value, unsigned side, Move *move, const char **rule,
                     Error *error) {
    *move = 0;
    *rule = NULL;
    if (!json_is_array(value))
        return class_expected("a turn, [[from, to], ...]", value, error);
    for (unsigned i = 0; i < json_array_size(value); i++) {
        const json_t *step = json_array_get(value, i);
        unsigned from = 0;
        unsigned to = 0;
        if (!(json_array_size(step) == 2 || class_expected("[from, to]", step, error)) ||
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

void class_write_color(unsigned side, Text *text) {
    text_add(text, side ? "\"white\"" : "\"black\"");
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

void class_write_dice(Dice roll, Text *text) {
    const char high = (char)('0' + roll.high);
    const char low = (char)('0' + roll.low);
    text_add_bytes(text, (char[]){'[', high, ',', low, ',', low, ',', low}, high == low ? 8 : 4);
    text_add_char(text, ']');
}

void class_write_turn(unsigned side, Move move, Text *text) {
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
