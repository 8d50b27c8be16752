/* Go's entry in the table of games. */
#include "base/str.h"
#include "engine/games/go/check.h"
#include "engine/games/go/options.h"
#include "engine/games/go/sense.h"
#include "engine/games/go/text.h"

static const Go *go(const State *state) {
    return (const Go *)state;
}

static bool setup(const Game *game, const OptionValue *options, State *state, Error *error) {
    return go_start(options, (Go *)state, error);
}

static size_t generate(const Game *game, const State *state, Move *moves) {
    return go_generate(go(state), moves);
}

static const char *check(const Game *game, const State *state, Move move) {
    return go_check(go(state), move);
}

static void candidates(const Game *game, const State *state, MoveVisitor *visit, void *context) {
    game_visit_range(GO_PASS, GO_MOVES_MAX, visit, context);
}

static void apply(const Game *game, State *state, Move move) {
    go_apply((Go *)state, move);
}

static int points(const Game *game, const State *state) {
    return go_points_from(go_margin(go(state)));
}

static int value(const Game *game, const State *state) {
    return go_value(go(state));
}

static void format_state(const Game *game, const State *state, char text[STATE_TEXT_SIZE]) {
    str_fit(text, STATE_TEXT_SIZE, go_position_text(go(state)).text);
}

static bool parse_state(const Game *game, const char *text, State *state, Error *error) {
    return go_parse_position(text, (Go *)state, error);
}

static void format_move(const Game *game, const State *state, Move move, char text[MOVE_TEXT_SIZE]) {
    str_fit(text, MOVE_TEXT_SIZE, go_move_text(go(state), move).text);
}

static bool parse_move(const Game *game, const State *state, const char *text, Move *move, Error *error) {
    return go_parse_move(go(state), text, move, error);
}

static void draw(const Game *game, const State *state, Text *picture) {
    go_draw(go(state), picture);
}

const Game go_game = {
    .name = "go",
    .summary = "surround more of the board, from 2x2 to 19x19, with area scoring",
    .instructions =
        "Take turns to put a stone on an empty point, or to pass; Black is X and White is O. A\n"
        "chain of stones with no empty point next to it is captured. By the usual options you\n"
        "may not leave your own chain like that, nor bring back an earlier board. Two passes in\n"
        "a row end the game. You score your stones and the empty regions that only they touch,\n"
        "and White adds the komi. Every stone counts, so capture dead ones before you pass.\n"
        "Write a move as its column and row, such as D4, or as pass.\n",
    .options = go_options,
    .state_size = sizeof(Go),
    .most_moves = GO_MOVES_MAX,
    .most_points = 1,
    .setup = setup,
    .generate = generate,
    .check = check,
    .candidates = candidates,
    .apply = apply,
    .points = points,
    .value = value,
    .format_state = format_state,
    .parse_state = parse_state,
    .format_move = format_move,
    .parse_move = parse_move,
    .draw = draw,
};
