#include "games/backgammon/cube/json_format.h"

#include "games/backgammon/json_format.h"
#include "games/backgammon/rules/cube.h"

static const char *word_of(bool truth) {
    return truth ? "true" : "false";
}

static void add_position(const Game *game, const State *state, Text *text) {
    const Cubeful *position = cubeful(state);
    const Stakes *stakes = &position->stakes;
    class_write_board(&position->board, text);
    text_truncate(text, text->length - 1);
    text_format(text, ",\"cube\":{\"value\":%d,\"owner\":", 1 << stakes->level);
    if (stakes->owner == CUBE_CENTRE)
        text_add(text, "null");
    else
        format_add_color(stakes->owner, text);
    char id[STATE_TEXT_SIZE];
    game_format_state(game, state, id);
    text_format(text,
                ",\"offered\":%s,\"limit\":%d,\"jacoby\":%s,\"match\":%d,"
                "\"score\":{\"black\":%d,\"white\":%d},\"crawford\":%s,\"id\":\"%s\"}}",
                word_of(position->offered), 1 << stakes->limit, word_of(stakes->jacoby),
                stakes->length, stakes->score[0], stakes->score[1], word_of(stakes->crawford), id);
}

static void add_dice(const Game *game, const State *state, Text *text) {
    if (cube_is_in_question(cubeful(state)))
        text_add(text, "[]");
    else
        class_format.add_dice(game, state, text);
}

static void add_move(const Game *game, const State *state, Move move, Text *text) {
    if (!cube_is_in_question(cubeful(state))) {
        class_format.add_move(game, state, move, text);
        return;
    }
    char word[MOVE_TEXT_SIZE];
    game_format_move(game, state, move, word);
    format_add_string(word, text);
}

static bool read_position(const Rules *rules, const json_t *value, unsigned side, State *state,
                          Error *error) {
    const json_t *id = lenient_member(lenient_member(value, "cube"), "id");
    return json_is_string(id)
               ? rules_parse_state(rules, json_string_value(id), state, error)
               : lenient_expected("a board whose \"cube\" has an \"id\"", value, error);
}

static bool read_move(const Game *game, const State *state, const json_t *value, Move *move,
                      const char **rule, Error *error) {
    if (!cube_is_in_question(cubeful(state)))
        return class_read_turn(game, state, value, move, rule, error);
    *rule = NULL;
    if (json_is_string(value))
        return game_parse_move(game, state, json_string_value(value), move, error);
    return lenient_expected(
        cubeful(state)->offered ? "\"take\" or \"drop\"" : "\"roll\" or \"double\"", value, error);
}

const JsonFormat cube_json_format = {
    .add_position = add_position,
    .add_dice = add_dice,
    .add_move = add_move,
    .read_position = read_position,
    .read_move = read_move,
};
