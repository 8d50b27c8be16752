#include "engine/players/json/extras.h"

#include "base/str.h"
#include "engine/players/json/format.h"
#include "engine/players/json/lenient.h"

#include <inttypes.h>
#include <math.h>

#define ENDLESS_MARGIN 1e9 /* seconds */

enum { LEFT, INCREMENT, MOVES_TO_GO, MOVE_TIME, NODES, DEPTH, CLOCK_KEYS };

static const struct {
    const char *name;
    int64_t most;
} clock_keys[CLOCK_KEYS] = {
    [LEFT] = {"left_ms", SEED_MAX},
    [INCREMENT] = {"increment_ms", SEED_MAX},
    [MOVES_TO_GO] = {"moves_to_go", UINT32_MAX},
    [MOVE_TIME] = {"move_ms", SEED_MAX},
    [NODES] = {"nodes", SEED_MAX},
    [DEPTH] = {"depth", UINT32_MAX},
};

/* Rounded down, but not for the error in a decimal fraction. */
static int64_t milliseconds(double seconds) {
    return (int64_t)floor(seconds * 1000 + 1e-6);
}

static void add_clock(const Clock *clock, Text *text) {
    const TimeControl *control = &clock->control;
    const int64_t values[CLOCK_KEYS] = {
        [LEFT] = milliseconds(clock->left), [INCREMENT] = milliseconds(control->increment),
        [MOVES_TO_GO] = clock->moves_to_go, [MOVE_TIME] = milliseconds(control->move_time),
        [NODES] = (int64_t)control->nodes,  [DEPTH] = control->depth,
    };
    const char *before = "";
    text_add_char(text, '{');
    for (size_t key = 0; key < CLOCK_KEYS; key++) {
        if (key <= INCREMENT ? control->base > 0 : values[key] > 0) {
            text_format(text, "%s\"%s\":%" PRId64, before, clock_keys[key].name, values[key]);
            before = ",";
        }
    }
    text_add_char(text, '}');
}

void extras_add_clocks(const Request *request, Text *text) {
    static const Clocks none;
    const Clocks *clocks = request->clocks ? request->clocks : &none;
    const unsigned side = request->state->turn.side;
    text_add(text, "{\"own\":");
    add_clock(&clocks->of[side], text);
    text_add(text, ",\"opponent\":");
    add_clock(&clocks->of[!side], text);
    text_add_char(text, '}');
}

static bool read_clock(const json_t *value, Clock *clock, Error *error) {
    int64_t values[CLOCK_KEYS] = {0};
    for (size_t key = 0; key < CLOCK_KEYS; key++) {
        const json_t *given = lenient_member(value, clock_keys[key].name);
        if (given && !lenient_is_integer(given, 0, clock_keys[key].most, &values[key])) {
            lenient_expected("a whole number, 0 or more", given, error);
            return FAIL_WITHIN(error, "%s: ", clock_keys[key].name);
        }
    }
    const double left = (double)values[LEFT] / 1000;
    const TimeControl control = {
        .base = lenient_member(value, clock_keys[LEFT].name) ? fmax(left, 0.001) : 0,
        .increment = (double)values[INCREMENT] / 1000,
        .period = (uint32_t)values[MOVES_TO_GO],
        .move_time = (double)values[MOVE_TIME] / 1000,
        .nodes = (uint64_t)values[NODES],
        .depth = (uint32_t)values[DEPTH],
    };
    *clock = (Clock){control, ENDLESS_MARGIN, left, control.period};
    return true;
}

bool extras_read_clocks(const json_t *value, unsigned side, Clocks *clocks, Error *error) {
    return (read_clock(lenient_member(value, "own"), &clocks->of[side], error) &&
            read_clock(lenient_member(value, "opponent"), &clocks->of[!side], error)) ||
           FAIL_WITHIN(error, "clocks: ");
}

/* Adds `step`, and makes it in `state`. */
static void add_step(const Game *game, State *state, const Step *step, Text *text) {
    if (step->is_roll) {
        char roll[MOVE_TEXT_SIZE];
        game->format_roll(game, step->roll, roll);
        text_add(text, "{\"roll\":");
        format_add_string(roll, text);
        game->roll(game, state, step->roll);
    } else {
        text_add(text, "{\"color\":");
        format_add_color(step->side, text);
        text_add(text, ",\"move\":");
        format_of(game)->add_move(game, state, step->move, text);
        game_apply(game, state, step->move);
    }
    text_add_char(text, '}');
}

void extras_add_history(const Game *game, const Request *request, Text *text) {
    const History *history = request->history;
    State state;
    game_copy(game, &state, history ? &history->start : request->state);
    text_add(text, "{\"start\":");
    format_of(game)->add_position(game, &state, text);
    text_add(text, ",\"color\":");
    format_add_color(state.turn.side, text);
    if (format_of(game)->read_dice && state.turn.phase == PHASE_MOVE) {
        text_add(text, ",\"dice\":");
        format_of(game)->add_dice(game, &state, text);
    }
    text_add(text, ",\"steps\":[");
    for (size_t i = 0; history && i < history->count; i++) {
        text_add(text, i ? "," : "");
        add_step(game, &state, &history->steps[i], text);
    }
    text_add(text, "]}");
}

static bool read_start(const json_t *value, const Rules *rules, GameRecord *record, Error *error) {
    const JsonFormat *format = format_of(rules->game);
    const json_t *dice = format->read_dice ? lenient_member(value, "dice") : NULL;
    unsigned side = 0;
    State start;
    Roll roll = 0;
    if (!format_read_color(lenient_member(value, "color"), &side, error) ||
        !format->read_position(rules, lenient_member(value, "start"), side, &start, error) ||
        (dice && !format->read_dice(dice, &roll, error)))
        return false;
    if (dice && start.turn.phase == PHASE_ROLL)
        rules->game->roll(rules->game, &start, roll);
    record_start(record, &start, (Rng){0});
    return true;
}

static bool read_roll(const json_t *step, GameRecord *record, Error *error) {
    const char *text = json_string_value(lenient_member(step, "roll"));
    Roll roll = 0;
    if (!text)
        return lenient_expected("{\"roll\": string}", step, error);
    if (!record->game->parse_roll(record->game, &record->state, text, &roll, error))
        return false;
    record_roll(record, roll);
    return true;
}

static bool read_step(const json_t *step, GameRecord *record, Error *error) {
    const Game *game = record->game;
    if (record_is_over(record))
        return FAIL_INPUT(error, "the game is already over");
    if (record->state.turn.phase == PHASE_ROLL)
        return read_roll(step, record, error);
    Move move = 0;
    const char *rule = NULL;
    if (!format_of(game)->read_move(game, &record->state, lenient_member(step, "move"), &move,
                                    &rule, error))
        return false;
    rule = rule ? rule : record_check(record, move);
    if (rule)
        return FAIL_INPUT(error, "the move is illegal: %s", rule);
    record_play(record, move);
    return true;
}

/* By their text, which is all that a message says of a position. */
static bool look_alike(const Game *game, const State *a, const State *b) {
    char texts[2][STATE_TEXT_SIZE];
    game_format_state(game, a, texts[0]);
    game_format_state(game, b, texts[1]);
    return str_equal(texts[0], texts[1]);
}

bool extras_read_history(const json_t *value, const Rules *rules, const State *state,
                         GameRecord *record, Error *error) {
    if (!read_start(value, rules, record, error))
        return FAIL_WITHIN(error, "history: ");
    const json_t *steps = lenient_member(value, "steps");
    for (size_t i = 0; i < json_array_size(steps); i++)
        if (!read_step(json_array_get(steps, i), record, error))
            return FAIL_WITHIN(error, "history: step %zu: ", i + 1);
    return look_alike(rules->game, &record->state, state) ||
           FAIL_INPUT(error, "history: it does not lead to the position of take-turn");
}
