#include "engine/players/plugin/plugin_game.h"

#include "base/str.h"
#include "engine/game/registry.h"

_Static_assert(sizeof(ArenaState) == sizeof(State) && alignof(State) <= alignof(ArenaState),
               "an ArenaState must serve as a State");
_Static_assert(offsetof(Turn, side) == offsetof(ArenaState, side) &&
                   offsetof(Turn, phase) == offsetof(ArenaState, phase) &&
                   (int)PHASE_MOVE == ARENA_TO_MOVE && (int)PHASE_ROLL == ARENA_TO_ROLL &&
                   (int)PHASE_OVER == ARENA_OVER,
               "plugins read the Turn in place");
_Static_assert((int)MOVE_TEXT_SIZE <= PLUGIN_1_TEXT_SIZE &&
                   (int)STATE_TEXT_SIZE <= ARENA_TEXT_SIZE && (int)CHANCES_MAX <= ARENA_ROLLS_MAX,
               "plugins' buffers must be large enough");

static const Game *game_of(const ArenaGame *shown) {
    return ((const PluginGame *)shown)->game;
}

static const State *state_of(const ArenaState *state) {
    return (const State *)state;
}

static void overflow_if(const ArenaGame *shown, bool overflows, const char *what) {
    PluginGame *whole = NULL; /* which is arena's own, and const only to the plugin */
    memcpy(&whole, &shown, sizeof(PluginGame *));
    if (overflows)
        whole->overflow = what;
}

/* The request, if it bars any moves in this position. */
static const Request *barring(const ArenaGame *shown, const ArenaState *state) {
    const Request *request = ((const PluginGame *)shown)->request;
    return request && request->barred_count > 0 &&
                   memcmp(state, request->state, shown->state_size) == 0
               ? request
               : NULL;
}

static size_t generate(const ArenaGame *shown, const ArenaState *state, ArenaMove *moves) {
    const Request *request = barring(shown, state);
    return request ? request_legal_moves(request, game_of(shown), moves)
                   : game_generate(game_of(shown), state_of(state), moves);
}

static const char *check(const ArenaGame *shown, const ArenaState *state, ArenaMove move) {
    const Request *request = barring(shown, state);
    const char *broken = game_check(game_of(shown), state_of(state), move);
    return broken || !request ? broken : barred_check(request->barred, request->barred_count, move);
}

static void apply(const ArenaGame *shown, ArenaState *state, ArenaMove move) {
    game_apply(game_of(shown), (State *)state, move);
}

static size_t list_rolls(const ArenaGame *shown, const ArenaState *state,
                         ArenaRoll rolls[ARENA_ROLLS_MAX]) {
    Chance chances[CHANCES_MAX];
    const size_t count = state->phase == ARENA_TO_ROLL
                             ? game_of(shown)->chances(game_of(shown), state_of(state), chances)
                             : 0;
    for (size_t i = 0; i < count; i++)
        rolls[i] = plugin_roll(chances[i]);
    return count;
}

static void make_roll(const ArenaGame *shown, ArenaState *state, ArenaRoll roll) {
    game_of(shown)->roll(game_of(shown), (State *)state, (Roll)(roll.high << 8 | roll.low));
}

/* An ArenaRoll of version 1. */
typedef struct {
    uint8_t high, low, weight;
} SmallRoll;

static size_t list_small_rolls(const ArenaGame *shown, const ArenaState *state, SmallRoll *small) {
    ArenaRoll rolls[ARENA_ROLLS_MAX];
    size_t count = list_rolls(shown, state, rolls);
    overflow_if(shown, count > PLUGIN_1_ROLLS_MAX, "the outcomes of chance");
    count = count < PLUGIN_1_ROLLS_MAX ? count : PLUGIN_1_ROLLS_MAX;
    for (size_t i = 0; i < count; i++) {
        overflow_if(shown, rolls[i].weight > UINT8_MAX, "the weights of chance");
        small[i] = (SmallRoll){rolls[i].high, rolls[i].low, (uint8_t)rolls[i].weight};
    }
    return count;
}

static void make_small_roll(const ArenaGame *shown, ArenaState *state, SmallRoll roll) {
    make_roll(shown, state, (ArenaRoll){roll.high, roll.low, roll.weight});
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
    const size_t size = ((const PluginGame *)shown)->text_size;
    overflow_if(shown, strlen(whole) >= size, "the texts of the positions");
    str_fit(text, size, whole);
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

static ArenaCube describe_cube(const ArenaGame *shown, const ArenaState *state) {
    ArenaCube cube;
    game_accessories(game_of(shown))->cube(state_of(state), &cube);
    return cube;
}

PluginGame plugin_game_for(const Entrant *entrant, const Rules *rules, uint32_t version) {
    const Game *game = rules->game;
    ArenaGame shown = {
        .name = game->name,
        .spec = rules->spec,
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
        .cube = game_accessories(game)->cube ? describe_cube : NULL,
    };
    if (version == 1) { /* which calls them by their own types */
        shown.rolls = (__typeof__(shown.rolls))(void (*)(void))list_small_rolls;
        shown.roll = (__typeof__(shown.roll))(void (*)(void))make_small_roll;
    }
    return (PluginGame){.shown = shown,
                        .game = game,
                        .entrant = entrant,
                        .text_size = version == 1 ? PLUGIN_1_TEXT_SIZE : ARENA_TEXT_SIZE};
}
