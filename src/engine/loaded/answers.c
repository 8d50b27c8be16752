#include "engine/loaded/answers.h"

#include <math.h>

#define HASHED (UINT64_C(1) << 63)
#define WHOLE_MAX 9007199254740991.0

Move answers_encode_move(const char *text) {
    size_t length = strlen(text);
    if (length >= sizeof(Move))
        return hash_string(0, text) | HASHED;
    Move move = 0;
    while (length-- > 0)
        move = move << 8 | (unsigned char)text[length];
    return move;
}

bool answers_decode_move(Move move, char text[MOVE_TEXT_SIZE]) {
    for (size_t i = 0; i < sizeof move; i++)
        text[i] = (char)(move >> 8 * i);
    return text[sizeof move - 1] == '\0';
}

void description_free(Description *description) {
    text_free(&description->texts);
    vector_free(&description->moves);
    vector_free(&description->choices);
}

/* Some languages write every number as a real. */
static bool read_whole(const json_t *value, double low, double high, int64_t *whole) {
    const double number = json_to_real(value);
    const bool ok = number >= low && number <= high && number == floor(number);
    *whole = ok ? (int64_t)number : 0;
    return ok;
}

/* A member that is null is as good as missing. */
static json_t *member(const json_t *object, const char *key) {
    json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

static GameFault refuse(GameFault fault, const char *key, const json_t *value, const char *wanted,
                        Error *error) {
    AUTO_FREE char *given = value ? json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY) : NULL;
    error_set(error, ERROR_SYSTEM, "its \"%s\" is %.80s, and must be %s", key,
              given ? given : "missing", wanted);

    return fault;
}

static GameFault add_choice(Description *description, const char *text, Chance chance,
                            Error *error) {
    const char *flaw = loaded_judge_text(text, MOVE_TEXT_SIZE - 1);
    if (flaw) {
        error_set(error, ERROR_SYSTEM, "the move \"%.80s\" %s", text, flaw);
        return FAULT_RULES;
    }
    vector_add(&description->choices, (Choice){(uint32_t)description->texts.length, chance});
    text_add_bytes(&description->texts, text, strlen(text) + 1);
    return FAULT_NONE;
}

static int by_text(const void *left, const void *right, void *texts) {
    return strverscmp((const char *)texts + ((const Choice *)left)->text_at,
                      (const char *)texts + ((const Choice *)right)->text_at);
}

static GameFault put_in_order(Description *description, Error *error) {
    qsort_r(description->choices.items, description->choices.count, sizeof(Choice), by_text,
            description->texts.bytes);
    for (size_t i = 0; i < description->choices.count; i++) {
        const Move *move = vector_add(&description->moves,
                                      answers_encode_move(description_choice(description, i)));
        if (i > 0 && *move == move[-1]) {
            error_set(error, ERROR_SYSTEM, LOADED_TWICE, description_choice(description, i));
            return FAULT_RULES;
        }
    }
    return FAULT_NONE;
}

static GameFault read_chances(json_t *chances, const Game *game, Description *description,
                              Error *error) {
    description->turn = (Turn){0, PHASE_ROLL};
    if (!game->roll)
        return refuse(FAULT_RULES, "chances", chances, "left out, unless \"about\" says \"chance\"",
                      error);
    if (json_object_size(chances) - 1 >= CHANCES_MAX)
        return refuse(FAULT_RULES, "chances", chances, "an object of 1 to 256 outcomes", error);
    const char *outcome = NULL;
    json_t *value = NULL;
    json_object_foreach (chances, outcome, value) {
        int64_t weight = 0;
        const Roll roll = (Roll)strtoul(outcome, NULL, 10);
        const GameFault fault =
            str_equal(outcome, roll_text(game, roll).text) &&
                    read_whole(value, 1, UINT16_MAX, &weight)
                ? add_choice(description, outcome, (Chance){roll, (uint16_t)weight}, error)
                : refuse(FAULT_RULES, "chances", chances,
                         "whole numbers: outcomes from 0 and weights from 1, both to 65,535",
                         error);
        if (fault != FAULT_NONE)
            return fault;
    }
    return put_in_order(description, error);
}

static GameFault read_moves(const json_t *answer, Description *description, Error *error) {
    const json_t *moves = member(answer, "moves");
    int64_t side = 0;
    if (!read_whole(member(answer, "turn"), 0, 1, &side))
        return refuse(FAULT_BREAKDOWN, "turn", member(answer, "turn"),
                      "0 or 1 until there is a \"result\"", error);
    description->turn = (Turn){(uint8_t)side, PHASE_MOVE};
    const size_t count = json_array_size(moves);
    if (json_is_array(moves) && count - 1 >= LOADED_MOVES_MAX) {
        if (count == 0)
            error_set(error, ERROR_SYSTEM, LOADED_NO_MOVE);
        else
            error_set(error, ERROR_SYSTEM, LOADED_TOO_MANY, count);
        return FAULT_RULES;
    }
    for (size_t i = 0; i == 0 || i < count; i++) {
        const char *text = json_string_value(json_array_get(moves, i));
        const GameFault fault =
            text ? add_choice(description, text, (Chance){0}, error)
                 : refuse(FAULT_BREAKDOWN, "moves", moves, "a list of strings", error);
        if (fault != FAULT_NONE)
            return fault;
    }
    return put_in_order(description, error);
}

static GameFault read_prospects(const json_t *answer, const Game *game, Description *description,
                                Error *error) {
    const json_t *result = member(answer, "result");
    const json_t *value = member(answer, "value");
    int64_t score = 0;
    if (result && !read_whole(result, -game->most_points, game->most_points, &score)) {
        refuse(FAULT_RULES, "result", result, "a whole number", error);
        error_append(error, " from %d to %d, unless it gives a larger most_points",
                     -game->most_points, game->most_points);
        return FAULT_RULES;
    }
    if (!result && value && !read_whole(value, 1 - VALUE_LIMIT, VALUE_LIMIT - 1, &score))
        return refuse(FAULT_RULES, "value", value, "a whole number from -9,999 to 9,999", error);
    description->score = (int)score;
    description->turn = (Turn){0, PHASE_OVER};
    if (result)
        return FAULT_NONE;
    json_t *chances = member(answer, "chances");
    return chances ? read_chances(chances, game, description, error)
                   : read_moves(answer, description, error);
}

GameFault answers_read_description(const json_t *answer, const Game *game, Description *description,
                                   Error *error) {
    const char *position = json_text_at(answer, "position");
    if (!position)
        return refuse(FAULT_BREAKDOWN, "position", member(answer, "position"), "a string", error);
    const char *flaw = loaded_judge_text(position, LOADED_TEXT_MAX);
    if (flaw) {
        error_set(error, ERROR_SYSTEM, "the position \"%.100s\" %s", position, flaw);
        return FAULT_RULES;
    }
    text_clear(&description->texts);
    text_add_bytes(&description->texts, position, strlen(position) + 1);
    description->choices.count = description->moves.count = 0;
    const GameFault fault = read_prospects(answer, game, description, error);
    if (fault != FAULT_NONE)
        error_append(error, "; position \"%s\"", position);
    return fault;
}

/* Reads `value`, whose lists must have the `sizes` up to `end`, and moves `*cells` on. */
static bool read_cells(const json_t *value, const uint16_t *sizes, const uint16_t *end,
                       int8_t **cells) {
    int64_t cell = 0;
    if (sizes == end) {
        const bool ok = read_whole(value, INT8_MIN, INT8_MAX, &cell);
        *(*cells)++ = (int8_t)cell;
        return ok;
    }
    bool ok = json_array_size(value) == *sizes;
    for (size_t i = 0; ok && i < *sizes; i++)
        ok = read_cells(json_array_get(value, i), sizes + 1, end, cells);
    return ok;
}

BoardShape answers_read_board(const json_t *answer, int8_t cells[BOARD_SIZE_MAX]) {
    const json_t *board = member(answer, "board");
    BoardShape shape = {0};
    uint16_t *end = shape.sizes;
    for (const json_t *list = board;
         json_array_size(list) - 1 < BOARD_SIZE_MAX && end < shape.sizes + COUNT_OF(shape.sizes);
         list = json_array_get(list, 0))
        *end++ = (uint16_t)json_array_size(list);
    return board_size(shape) <= BOARD_SIZE_MAX && read_cells(board, shape.sizes, end, &cells)
               ? shape
               : (BoardShape){0};
}

static bool read_choices(const json_t *list, Option *option, const char ***choices) {
    option->type = OPTION_CHOICE;
    option->choices = *choices = memory_new(json_array_size(list) + 1, sizeof(char *));
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!((*choices)[i] = json_string_value(json_array_get(list, i))))
            return false;
    return json_array_size(list) > 0;
}

/* The type of an option is that of its default. */
static bool read_option(const json_t *entry, LoadedGame *loaded, const char ***choices,
                        Error *error) {
    const json_t *usual = member(entry, "default");
    const json_t *low = member(entry, "low");
    const json_t *high = member(entry, "high");
    Option option = {.key = json_text_at(entry, "key"), .low = -INT32_MAX, .high = INT32_MAX};
    int64_t number = 0;
    bool ok = true;
    if (json_is_boolean(usual)) {
        option.type = OPTION_SWITCH;
        option.fallback = json_is_true(usual) ? "on" : "off";
    } else if (json_is_string(usual)) {
        option.type = OPTION_TEXT;
        option.fallback = json_string_value(usual);
        ok = !member(entry, "choices") || read_choices(member(entry, "choices"), &option, choices);
    } else {
        ok = read_whole(usual, -WHOLE_MAX, WHOLE_MAX, &number) &&
             (!low || read_whole(low, -WHOLE_MAX, WHOLE_MAX, &option.low)) &&
             (!high || read_whole(high, -WHOLE_MAX, WHOLE_MAX, &option.high));
    }
    if (ok)
        return loaded_add_option(loaded, option, number, error);
    refuse(FAULT_BREAKDOWN, "options", entry,
           "a key with a default that is a whole number, true, false or a string", error);
    return false;
}

bool answers_read_about(const json_t *answer, LoadedGame *loaded, const char **choices[OPTIONS_MAX],
                        Error *error) {
    Introduction introduction = {json_text_at(answer, "name"), json_text_at(answer, "instructions"),
                                 1, PROGRAM_TEXT_AT + LOADED_TEXT_MAX + 1};
    const json_t *most = member(answer, "most_points");
    if (most && !read_whole(most, 1, POINTS_LIMIT, &introduction.most_points))
        introduction.most_points = -1;
    const json_t *options = member(answer, "options");
    if (options && (!json_is_array(options) || json_array_size(options) > OPTIONS_MAX))
        return FAIL_INPUT(error, "its \"options\" must be a list of at most %d", OPTIONS_MAX);
    bool ok = loaded_introduce(loaded, &introduction, error);
    for (size_t i = 0; ok && i < json_array_size(options); i++)
        ok = read_option(json_array_get(options, i), loaded, &choices[i], error);
    loaded->has_checker = json_flag_at(answer, "check");
    return ok;
}
