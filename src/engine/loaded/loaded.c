#include "engine/loaded/loaded.h"

#include "base/secret.h"
#include "base/utf8.h"
#include "engine/game/registry.h"

#include <inttypes.h>
#include <sched.h>

static bool is_word(const char *text) {
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-0123456789";
    return text && *text && strlen(text) <= LOADED_NAME_MAX && !text[strspn(text, allowed)];
}

static void add_lines(Text *text, const char *lines) {
    AUTO_FREE char *copy = str_copy(lines);
    for (char *rest = copy; rest && *rest;) {
        utf8_add_printable(text, strsep(&rest, "\n"));
        text_add_char(text, '\n');
    }
}

static const char *failure_of(const Game *game) {
    const LoadedGame *loaded = loaded_of(game);
    return loaded->fault == FAULT_NONE ? NULL : loaded->failure;
}

static void format_roll(const Game *game, Roll roll, char text[MOVE_TEXT_SIZE]) {
    snprintf(text, MOVE_TEXT_SIZE, "%u", roll);
}

static bool parse_roll(const Game *game, const State *state, const char *text, Roll *roll,
                       Error *error) {
    int64_t number = 0;
    if (state->turn.phase != PHASE_ROLL)
        return FAIL_INPUT(error, "it is not the turn of chance");
    if (!number_parse_integer(text, 0, UINT16_MAX, &number, error))
        return false;
    *roll = (Roll)number;
    Chance chances[CHANCES_MAX];
    for (size_t i = game->chances(game, state, chances); i-- > 0;)
        if (chances[i].roll == *roll)
            return true;
    return FAIL_INPUT(error, "%u is not among the outcomes of chance here", *roll);
}

bool loaded_introduce(LoadedGame *loaded, const char *name, const char *instructions,
                      int64_t most_points, size_t state_size, Error *error) {
    if (!is_word(name))
        return FAIL_INPUT(error, "it needs a name of 1 to %d letters, digits and hyphens",
                          LOADED_NAME_MAX);
    if (most_points < 0 || most_points > POINTS_LIMIT)
        return FAIL_INPUT(error, "its most_points must be from 1 to %d", POINTS_LIMIT);
    str_fit(loaded->name, sizeof loaded->name, name);
    add_lines(&loaded->instructions, instructions ? instructions : "Type one of the legal moves.");
    Game *game = &loaded->game;
    game->name = game->summary = loaded->name;
    game->instructions = text_string(&loaded->instructions);
    /* The odometer must be aligned, and in the last of the blocks that game_copy copies. */
    state_size = (state_size + sizeof(Odometer) - 1) / sizeof(Odometer) * sizeof(Odometer);
    game->state_size = state_size % STATE_SIZE_SMALL ? state_size : state_size + sizeof(Odometer);
    game->most_moves = LOADED_MOVES_MAX;
    game->most_points = most_points ? (int)most_points : 1;
    game->format_roll = format_roll;
    game->parse_roll = parse_roll;
    game->failure = failure_of;
    return true;
}

bool loaded_add_option(LoadedGame *loaded, Option option, int64_t usual, Error *error) {
    if (!is_word(option.key) || str_same_name(option.key, OWN_SPEC_KEY))
        return FAIL_INPUT(
            error,
            "an option needs a key of letters, digits and hyphens, other than " OWN_SPEC_KEY);
    size_t count = 0;
    for (; loaded->options[count].key; count++)
        if (str_same_name(option.key, loaded->options[count].key))
            return FAIL_INPUT(error, "it has two options called %s", option.key);
    if (count == OPTIONS_MAX)
        return FAIL_INPUT(error, "it has more options than the limit of %d", OPTIONS_MAX);
    snprintf(loaded->usual[count], sizeof loaded->usual[count], "%" PRId64, usual);
    option.fallback = option.fallback ? option.fallback : loaded->usual[count];
    loaded->options[count] = option;
    return true;
}

void loaded_close(LoadedGame *loaded) {
    if (!loaded)
        return;
    loaded->close(loaded);
    for (size_t i = 0; i < OPTIONS_MAX; i++)
        free(loaded->choices[i]);
    text_free(&loaded->instructions);
    free(loaded);
}

void loaded_fail(LoadedGame *loaded, GameFault fault, const char *position, const char *format,
                 ...) {
    if (atomic_flag_test_and_set(&loaded->failing)) {
        while (!loaded_has_failed(loaded)) /* or this thread's game might be taken for sound */
            sched_yield();
        return;
    }
    PASS_FORMAT(format, vsnprintf, loaded->failure, sizeof loaded->failure);
    const size_t used = strlen(loaded->failure);
    if (position)
        snprintf(loaded->failure + used, sizeof loaded->failure - used, "; position \"%s\"",
                 position);
    secret_scrub(loaded->failure);
    loaded->fault = fault;
}

void loaded_fail_at(const Game *game, const State *state, const char *format, ...) {
    char reason[512];
    PASS_FORMAT(format, vsnprintf, reason, sizeof reason);
    loaded_fail(loaded_of(game), FAULT_RULES, state_text(game, state).text, "%s", reason);
}

void loaded_fail_endless(const Game *game, State *state) {
    if (((const Odometer *)(state->bytes + game->state_size))->steps < LOADED_STEPS_MAX)
        loaded_fail_at(game, state,
                       "chance has had %d turns running; leave out an outcome that only means "
                       "\"roll again\"",
                       LOADED_ROLLS_MAX);
    else if (state->turn.phase != PHASE_OVER)
        loaded_fail_at(game, state,
                       "a game has not ended after %d moves; count the moves in the position, and "
                       "call a long game a draw",
                       LOADED_STEPS_MAX);
    state->turn.phase = PHASE_OVER;
}

const char *loaded_judge_text(const char *text, size_t most) {
    const size_t length = strlen(text);
    if (length == 0)
        return "is empty";
    if (length > most)
        return most == LOADED_TEXT_MAX ? "is longer than the limit of 500 bytes"
                                       : "is longer than the limit of 63 bytes";
    if (text[0] == ' ' || text[length - 1] == ' ')
        return "starts or ends with a space, which would be lost when it is read back";
    bool is_ascii = true;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < ' ' || *at == 0x7F || (*at == 0xC2 && at[1] < 0xA0))
            return "has a line break or another control character";
        is_ascii &= *at < 0x80;
    }
    return is_ascii || utf8_is_valid(text) ? NULL : "is not UTF-8";
}

const char *loaded_check_listed(const Move *moves, size_t count, Move move) {
    for (size_t i = 0; i < count; i++)
        if (moves[i] == move)
            return NULL;
    return "it is not among the legal moves";
}

void loaded_add_drawing(const Game *game, const State *state, const char *drawing, Text *picture) {
    add_lines(picture, drawing ? drawing : state_text(game, state).text);
}

BoardShape loaded_judge_board(const Game *game, const State *state, BoardShape shape,
                              int8_t *cells) {
    uint64_t given = 0;
    uint64_t first = 0;
    memcpy(&given, &shape, sizeof shape);
    if (board_size(shape) - 1 >= BOARD_SIZE_MAX || (shape.sizes[2] && !shape.sizes[1]))
        loaded_fail_at(game, state,
                       "its board must be whole numbers from -128 to 127, 1 to 4,096 of them, in "
                       "up to three dimensions with rows of one length");
    else if (atomic_compare_exchange_strong(&loaded_of(game)->shape, &first, given) ||
             first == given)
        return shape;
    else
        loaded_fail_at(game, state,
                       "the shape of its board has changed, and may depend only on the options");
    *cells = 0;
    return (BoardShape){{1}};
}
