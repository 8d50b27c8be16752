#include "engine/protocols/plugin/plugin_game.h"

#include "base/str.h"
#include "engine/game/registry.h"

_Static_assert(sizeof(ArenaState) % STATE_SIZE_SMALL == 0 && alignof(State) <= alignof(ArenaState),
               "an ArenaState must serve as a State");
_Static_assert(offsetof(Turn, side) == offsetof(ArenaState, side) &&
                   offsetof(Turn, phase) == offsetof(ArenaState, phase) &&
                   (int)PHASE_MOVE == ARENA_TO_MOVE && (int)PHASE_ROLL == ARENA_TO_ROLL &&
                   (int)PHASE_OVER == ARENA_OVER,
               "plugins read the Turn in place");
_Static_assert((int)MOVE_TEXT_SIZE <= ARENA_TEXT_SIZE, "plugins' buffers must be large enough");

static const Game *game_of(const ArenaGame *shown) {
    return ((const PluginGame *)shown)->game;
}

static const State *state_of(const ArenaState *state) {
    return (const State *)state;
}

static void overflow_if(const ArenaGame *shown, bool overflows, const char *what) {
    const union {
        const ArenaGame *shown;
        PluginGame *whole;
    } game = {shown};
    if (overflows)
        game.whole->overflow = what;
}

static size_t generate(const ArenaGame *shown, const ArenaState *state, ArenaMove *moves) {
    return game_generate(game_of(shown), state_of(state), moves);
}

static const char *check(const ArenaGame *shown, const ArenaState *state, ArenaMove move) {
    return game_check(game_of(shown), state_of(state), move);
}

static void apply(const ArenaGame *shown, ArenaState *state, ArenaMove move) {
    game_apply(game_of(shown), (State *)state, move);
}

static size_t list_rolls(const ArenaGame *shown, const ArenaState *state,
                         ArenaRoll rolls[ARENA_ROLLS_MAX]) {
    Chance chances[CHANCES_MAX];
    size_t count = state->phase == ARENA_TO_ROLL
                       ? game_of(shown)->chances(game_of(shown), state_of(state), chances)
                       : 0;
    overflow_if(shown, count > ARENA_ROLLS_MAX, "the outcomes of chance");
    count = count < ARENA_ROLLS_MAX ? count : ARENA_ROLLS_MAX;
    for (size_t i = 0; i < count; i++) {
        overflow_if(shown, chances[i].weight > UINT8_MAX, "the weights of chance");
        rolls[i] = (ArenaRoll){(uint8_t)(chances[i].roll >> 8), (uint8_t)chances[i].roll,
                               (uint8_t)chances[i].weight};
    }
    return count;
}

static void make_roll(const ArenaGame *shown, ArenaState *state, ArenaRoll roll) {
    game_of(shown)->roll(game_of(shown), (State *)state, (Roll)(roll.high << 8 | roll.low));
}

static int points(const ArenaGame *shown, const ArenaState *state, int side) {
    return game_points_for(game_of(shown), state_of(state), side);
}

static int value(const ArenaGame *shown, const ArenaState *state, int side) {
    return game_value_for(game_of(shown), state_of(state), side);
}

static void format_state(const ArenaGame *shown, const ArenaState *state,
                         char text[ARENA_TEXT_SIZE]) {
    char whole[STATE_TEXT_SIZE];
    game_format_state(game_of(shown), state_of(state), whole);
    overflow_if(shown, strlen(whole) >= ARENA_TEXT_SIZE, "the texts of the positions");
    str_fit(text, ARENA_TEXT_SIZE, whole);
}

static void format_move(const ArenaGame *shown, const ArenaState *state, ArenaMove move,
                        char text[ARENA_TEXT_SIZE]) {
    game_format_move(game_of(shown), state_of(state), move, text);
}

static bool parse_move(const ArenaGame *shown, const ArenaState *state, const char *text,
                       ArenaMove *move) {
    Error error;
    return game_parse_move(game_of(shown), state_of(state), text, move, &error);
}

static const uint8_t *checkers(const ArenaGame *shown, const ArenaState *state, int side) {
    return game_accessories(game_of(shown))->checkers(state_of(state), side);
}

static bool cancelled(const ArenaGame *shown) {
    return entrant_cancelled(((const PluginGame *)shown)->entrant);
}

PluginGame plugin_game_for(const Entrant *entrant) {
    const Game *game = entrant->rules->game;
    const ArenaGame shown = {
        .name = game->name,
        .spec = entrant->rules->spec,
        .state_size = game->state_size,
        .most_moves = game->most_moves,
        .generate = generate,
        .check = check,
        .apply = apply,
        .rolls = list_rolls,
        .roll = make_roll,
        .points = points,
        .value = value,
        .format_state = format_state,
        .format_move = format_move,
        .parse_move = parse_move,
        .checkers = game_accessories(game)->checkers ? checkers : NULL,
        .cancelled = cancelled,
    };
    return (PluginGame){shown, game, entrant, NULL};
}
