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

static bool refuse(ErrorKind kind, const json_t *answer, const char *key, const char *wanted,
                   Error *error) {
    AUTO_FREE char *given = member(answer, key)
                                ? json_dumps(member(answer, key), JSON_COMPACT | JSON_ENCODE_ANY)
                                : NULL;
    error_set(error, kind, "its \"%s\" is %.80s, and must be %s", key, given ? given : "missing",
              wanted);
    return false;
}

static bool add_choice(Description *description, const char *text, Chance chance, Error *error) {
    const char *flaw = loaded_judge_text(text, MOVE_TEXT_SIZE - 1);
    vector_add(&description->choices, (Choice){(uint32_t)description->texts.length, chance, NULL});
    text_add_bytes(&description->texts, text, strlen(text) + 1);
    return !flaw || FAIL_INPUT(error, "the move \"%.80s\" %s", text, flaw);
}

static int by_text(const void *left, const void *right, void *texts) {
    return strverscmp((const char *)texts + ((const Choice *)left)->text_at,
                      (const char *)texts + ((const Choice *)right)->text_at);
}

static bool put_in_order(Description *description, Error *error) {
    qsort_r(description->choices.items, description->choices.count, sizeof(Choice), by_text,
            description->texts.bytes);
    for (size_t i = 0; i < description->choices.count; i++) {
        const char *text = description_choice(description, i);
        const Move *move = vector_add(&description->moves, answers_encode_move(text));
        if (i > 0 && *move == move[-1])
            return FAIL_INPUT(error, LOADED_TWICE, text);
    }
    return true;
}

static bool read_chances(const json_t *answer, const Game *game, Description *description,
                         Error *error) {
    json_t *chances = member(answer, "chances");
    description->turn = (Turn){0, PHASE_ROLL};
    if (!game->roll)
        return refuse(ERROR_INPUT, answer, "chances", "left out, unless \"about\" says \"chance\"",
                      error);
    if (json_object_size(chances) - 1 >= CHANCES_MAX)
        return refuse(ERROR_INPUT, answer, "chances", "an object of 1 to 256 outcomes", error);
    const char *outcome = NULL;
    json_t *value = NULL;
    json_object_foreach (chances, outcome, value) {
        int64_t weight = 0;
        const Roll roll = (Roll)strtoul(outcome, NULL, 10);
        if (!str_equal(outcome, roll_text(game, roll).text) ||
            !read_whole(value, 1, UINT16_MAX, &weight))
            return refuse(ERROR_INPUT, answer, "chances",
                          "whole numbers: outcomes from 0 and weights from 1, both to 65,535",
                          error);
        add_choice(description, outcome, (Chance){roll, (uint16_t)weight}, error);
    }
    return put_in_order(description, error);
}

static bool read_moves(const json_t *answer, Description *description, Error *error) {
    const json_t *moves = member(answer, "moves");
    int64_t side = 0;
    if (!read_whole(member(answer, "turn"), 0, 1, &side))
        return refuse(ERROR_SYSTEM, answer, "turn", "0 or 1 until there is a \"result\"", error);
    description->turn = (Turn){(uint8_t)side, PHASE_MOVE};
    const size_t count = json_array_size(moves);
    if (json_is_array(moves) && count - 1 >= LOADED_MOVES_MAX)
        return count ? FAIL_INPUT(error, LOADED_TOO_MANY, count)
                     : FAIL_INPUT(error, LOADED_NO_MOVE);
    for (size_t i = 0; i == 0 || i < count; i++) {
        const char *text = json_string_value(json_array_get(moves, i));
        if (!text)
            return refuse(ERROR_SYSTEM, answer, "moves", "a list of strings", error);
        if (!add_choice(description, text, (Chance){0}, error))
            return false;
    }
    return put_in_order(description, error);
}

static bool read_prospects(const json_t *answer, const Game *game, Description *description,
                           Error *error) {
    const json_t *result = member(answer, "result");
    const json_t *value = member(answer, "value");
    const int most = game->most_points;
    int64_t score = 0;
    if (result && !read_whole(result, -most, most, &score)) {
        refuse(ERROR_INPUT, answer, "result", "a whole number", error);
        error_append(error, " from %d to %d, unless it gives a larger most_points", -most, most);
        return false;
    }
    if (!result && value && !read_whole(value, 1 - VALUE_LIMIT, VALUE_LIMIT - 1, &score))
        return refuse(ERROR_INPUT, answer, "value", "a whole number from -9,999 to 9,999", error);
    description->score = (int)score;
    description->turn = (Turn){0, PHASE_OVER};
    return result || (member(answer, "chances") ? read_chances(answer, game, description, error)
                                                : read_moves(answer, description, error));
}

bool answers_read_description(const json_t *answer, const Game *game, Description *description,
                              Error *error) {
    const char *position = json_text_at(answer, "position");
    if (!position)
        return refuse(ERROR_SYSTEM, answer, "position", "a string", error);
    const char *flaw = loaded_judge_text(position, LOADED_TEXT_MAX);
    if (flaw)
        return FAIL_INPUT(error, "the position \"%.100s\" %s", position, flaw);

    text_add_bytes(&description->texts, position, strlen(position) + 1);

    if (read_prospects(answer, game, description, error))
        return true;
    error_append(error, "; position \"%s\"", position);
    return false;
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

/* The type of an option is that of its default. */
static bool read_option(json_t *entry, LoadedGame *loaded, const char ***choices, Error *error) {
    const json_t *usual = member(entry, "default");
    const json_t *low = member(entry, "low");
    const json_t *high = member(entry, "high");
    const json_t *list = member(entry, "choices");
    Option option = {json_text_at(entry, "key"), OPTION_INTEGER, json_string_value(usual),
                     .low = -INT32_MAX, .high = INT32_MAX};
    int64_t number = 0;
    bool ok = true;
    if (json_is_boolean(usual)) {
        option.type = OPTION_SWITCH;
        option.fallback = json_is_true(usual) ? "on" : "off";
    } else if (json_is_string(usual)) {
        option.type = list ? OPTION_CHOICE : OPTION_TEXT;
        option.choices = *choices = memory_new(json_array_size(list) + 1, sizeof(char *));
        for (size_t i = 0; ok && list && (i == 0 || i < json_array_size(list)); i++)
            ok = ((*choices)[i] = json_string_value(json_array_get(list, i))) != NULL;
    } else {
        ok = read_whole(usual, -WHOLE_MAX, WHOLE_MAX, &number) &&
             (!low || read_whole(low, -WHOLE_MAX, WHOLE_MAX, &option.low)) &&
             (!high || read_whole(high, -WHOLE_MAX, WHOLE_MAX, &option.high));
    }
    json_auto_t *blamed = json_pack("{sO}", "options", entry);
    return ok ? loaded_add_option(loaded, option, number, error)
              : refuse(ERROR_SYSTEM, blamed, "options",
                       "a key with a default that is a whole number, true, false or a string",
                       error);
}

bool answers_read_about(const json_t *answer, LoadedGame *loaded, Error *error) {
    int64_t most = 1;
    if (member(answer, "most_points") &&
        !read_whole(member(answer, "most_points"), 1, POINTS_LIMIT, &most))
        most = -1;
    const json_t *options = member(answer, "options");
    if (options && (!json_is_array(options) || json_array_size(options) > OPTIONS_MAX))
        return FAIL_INPUT(error, "its \"options\" must be a list of at most %d", OPTIONS_MAX);
    bool ok =
        loaded_introduce(loaded, json_text_at(answer, "name"), json_text_at(answer, "instructions"),
                         most, PROGRAM_TEXT_AT + LOADED_TEXT_MAX + 1, error);
    for (size_t i = 0; ok && i < json_array_size(options); i++)
        ok = read_option(json_array_get(options, i), loaded, &loaded->choices[i], error);
    loaded->has_checker = json_flag_at(answer, "check");
    return ok;
}
