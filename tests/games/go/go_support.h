/* Shorthands for the tests of Go, which fail the test instead of returning an error. */
#pragma once

#include "base/str.h"
#include "games/go/rules/notation.h"
#include "support/support.h"

/* A copy of a position, as the Game takes it. */
#define STATE_OF(position)                                                                         \
    (&(union {                                                                                     \
          Go go;                                                                                   \
          State state;                                                                             \
      }){*(position)}                                                                              \
          .state)

static inline bool try_parse(const char *text, Go *position, Error *error) {
    State *state = STATE_OF(position);
    const bool ok = go_game.parse_state(&go_game, text, state, error);
    *position = *go_of(state);
    return ok;
}

static inline bool try_start(const char *options, Go *start, Error *error) {
    OptionValue values[OPTIONS_MAX];
    State state = {0};
    const bool ok = option_parse(go_game.options, "go", options, values, error) &&
                    go_game.setup(&go_game, values, &state, error);
    *start = *go_of(&state);
    return ok;
}

static inline Go start_of(const char *options) {
    Go start;
    Error error;
    if (!try_start(options, &start, &error))
        fail_msg("%s", error.message);
    return start;
}

static inline Go position_of(const char *options, const char *text) {
    Go position = start_of(options);
    Error error;
    if (!try_parse(text, &position, &error))
        fail_msg("%s", error.message);
    return position;
}

static inline Move move_of(const Go *position, const char *text) {
    Move move = 0;
    Error error;
    if (!go_parse_move(position, text, &move, &error))
        fail_msg("%s", error.message);
    return move;
}

static inline void assert_moves(const Go *position, const Move *moves, size_t count,
                                const char *expected) {
    Text text = {0};
    for (size_t i = 0; i < count; i++)
        text_format(&text, "%s%s", i ? " " : "", go_move_text(position, moves[i]).text);
    assert_string_equal(text_string(&text), expected);
    text_free(&text);
}

static inline void assert_position(Go position, const char *expected) {
    const StateText actual = state_text(&go_game, STATE_OF(&position));
    assert_string_equal(actual.text, expected);
}

/* Any legal move, but seldom a pass, so that games fill the board and capture much. */
static inline Move wild_move(const Go *position, Rng *rng) {
    Move moves[GO_MOVES_MAX];
    const size_t count = go_game_generate(&go_game, STATE_OF(position), moves);
    const bool may_pass = count == 1 || rng_below(rng, 4) == 0;
    return moves[rng_below(rng, (uint32_t)count - !may_pass)];
}

/* Visits unfinished positions from seeded play, under several sizes and rules. */
static inline void in_wild_games(void (*examine)(const Go *position, Rng *rng)) {
    static const char *const options[] = {
        "size=2",          "size=3,suicide",    "size=4,ko=situational,suicide",
        "size=5,komi=-3",  "size=9,handicap=5", "size=9,ko=situational",
        "size=13,suicide", "size=19",
    };
    Rng rng = rng_seeded(16);
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        const Go start = start_of(options[i]);
        Go position = start;
        for (int visit = 0; visit < 800; visit++) {
            examine(&position, &rng);
            go_apply(&position, wild_move(&position, &rng));
            if (position.turn.phase == PHASE_OVER)
                position = start;
        }
    }
}
