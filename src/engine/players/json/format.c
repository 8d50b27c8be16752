#include "engine/players/json/format.h"

#include "engine/game/registry.h"

#include <inttypes.h>

void format_add_string(const char *string, Text *text) {
    const size_t plain = str_plain_length(string);
    if (string[plain]) {
        AUTO_FREE char *escaped = json_to_line(json_from_text(string));
        text_add(text, escaped);
        return;
    }
    text_add_char(text, '"');
    text_add_bytes(text, string, plain);
    text_add_char(text, '"');
}

void format_add_color(unsigned side, Text *text) {
    text_add(text, side ? "\"white\"" : "\"black\"");
}

bool format_read_color(const json_t *value, unsigned *side, Error *error) {
    *side = lenient_is_word(value, "white");
    return *side || lenient_is_word(value, "black") ||
           lenient_expected("\"black\" or \"white\"", value, error);
}

static void add_position(const Game *game, const State *state, Text *text) {
    format_add_string(state_text(game, state).text, text);
}

static void add_dice(const Game *game, const State *state, Text *text) {
    text_add(text, "[]");
}

static void add_move(const Game *game, const State *state, Move move, Text *text) {
    format_add_string(move_text(game, state, move).text, text);
}

static bool read_position(const Rules *rules, const json_t *value, unsigned side, State *state,
                          Error *error) {
    return json_is_string(value) ? rules_parse_state(rules, json_string_value(value), state, error)
                                 : lenient_expected("a position, as a string", value, error);
}

static bool read_move(const Game *game, const State *state, const json_t *value, Move *move,
                      const char **rule, Error *error) {
    *rule = NULL;
    int64_t number = 0;
    if (json_is_string(value))
        return game_parse_move(game, state, json_string_value(value), move, error);
    return lenient_is_integer(value, -SEED_MAX, SEED_MAX, &number)
               ? game_parse_move(game, state, phrase_format("%" PRId64, number).text, move, error)
               : lenient_expected("a move, as a string", value, error);
}

const JsonFormat *format_of(const Game *game) {
    static const JsonFormat own_text = {.add_position = add_position,
                                        .add_dice = add_dice,
                                        .add_move = add_move,
                                        .read_position = read_position,
                                        .read_move = read_move};
    const JsonFormat *format = game_accessories(game)->json_format;
    return format ? format : &own_text;
}

/* ---- Reading leniently ---- */

json_t *lenient_member(const json_t *object, const char *key) {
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

bool lenient_is_word(const json_t *value, const char *word) {
    const char *text = json_string_value(value);
    char copy[32];
    if (!text || strlen(text) >= sizeof copy)
        return false;
    str_fit(copy, sizeof copy, text);
    return str_same_name(str_trim(copy), word);
}

bool lenient_expected(const char *what, const json_t *value, Error *error) {
    AUTO_FREE char *text = value ? json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY) : NULL;
    if (!text)
        return FAIL_INPUT(error, "expected %s, but it is missing", what);
    char shown[64];
    str_fit(shown, sizeof shown, text);
    return FAIL_INPUT(error, "expected %s, not %s%s", what, shown,
                      text[strlen(shown)] ? "..." : "");
}

bool lenient_is_integer(const json_t *value, int64_t low, int64_t high, int64_t *number) {
    const double real = json_number_value(value);
    if (!json_is_number(value) || real < (double)low || real > (double)high)
        return false;
    *number = (int64_t)real;
    return (double)*number == real;
}

bool lenient_read_setting(const json_t *config, const char *key, uint16_t low, uint16_t high,
                          uint16_t *setting, Error *error) {
    const json_t *value = lenient_member(config, key);
    const char *text = json_string_value(value);
    int64_t number = 0;
    const bool ok = text ? number_parse_integer(text, low, high, &number, error)
                         : lenient_is_integer(value, low, high, &number);
    *setting = (uint16_t)number;
    const Phrase what = phrase_format("\"%s\" to be from %u to %u", key, low, high);
    return ok || lenient_expected(what.text, value, error);
}
