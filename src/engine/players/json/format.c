#include "engine/players/json/format.h"

#include "engine/game/registry.h"
#include "engine/players/json/lenient.h"

#include <inttypes.h>

void format_add_string(const char *string, Text *text) {
    size_t plain = 0;
    while (string[plain] >= ' ' && string[plain] <= '~' && string[plain] != '"' &&
           string[plain] != '\\')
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

void format_add_color(unsigned side, Text *text) {
    text_add(text, side ? "\"white\"" : "\"black\"");
}

bool format_read_color(const json_t *value, unsigned *side, Error *error) {
    *side = lenient_is_word(value, "white");
    return *side || lenient_is_word(value, "black") ||
           lenient_expected("\"black\" or \"white\"", value, error);
}

static void add_position(const Game *game, const State *state, Text *text) {
    char position[STATE_TEXT_SIZE];
    game_format_state(game, state, position);
    format_add_string(position, text);
}

static void add_dice(const Game *game, const State *state, Text *text) {
    text_add(text, "[]");
}

static void add_move(const Game *game, const State *state, Move move, Text *text) {
    char written[MOVE_TEXT_SIZE];
    game_format_move(game, state, move, written);
    format_add_string(written, text);
}

static bool read_position(const Rules *rules, const json_t *value, unsigned side, State *state,
                          Error *error) {
    return json_is_string(value) ? rules_parse_state(rules, json_string_value(value), state, error)
                                 : lenient_expected("a position, as a string", value, error);
}

static bool read_move(const Game *game, const State *state, const json_t *value, Move *move,
                      const char **rule, Error *error) {
    *rule = NULL;
    char digits[24];
    const char *text = json_string_value(value);
    int64_t number = 0;
    if (lenient_is_integer(value, -SEED_MAX, SEED_MAX, &number)) {
        snprintf(digits, sizeof digits, "%" PRId64, number);
        text = digits;
    }
    return text ? game_parse_move(game, state, text, move, error)
                : lenient_expected("a move, as a string", value, error);
}

const JsonFormat *format_of(const Game *game) {
    static const JsonFormat own_text = {
        .add_position = add_position,
        .add_dice = add_dice,
        .add_move = add_move,
        .read_position = read_position,
        .read_move = read_move,
    };
    const JsonFormat *format = game_accessories(game)->json_format;
    return format ? format : &own_text;
}
