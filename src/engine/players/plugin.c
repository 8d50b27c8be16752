/* `plugin:PATH`: a player in a shared library, written against include/arena/plugin.h. */
#include "arena/plugin.h"
#include "engine/game/registry.h"
#include "engine/referee/builtin.h"
#include "process/deadline.h"

#include <dlfcn.h>

#define PLUGIN_NAME "arena_plugin"

_Static_assert(sizeof(ArenaState) == sizeof(State) && alignof(State) <= alignof(ArenaState),
               "an ArenaState must serve as a State");
_Static_assert(offsetof(Turn, side) == offsetof(ArenaState, side) &&
                   offsetof(Turn, phase) == offsetof(ArenaState, phase) &&
                   (int)PHASE_MOVE == ARENA_TO_MOVE && (int)PHASE_ROLL == ARENA_TO_ROLL &&
                   (int)PHASE_OVER == ARENA_OVER,
               "plugins read the Turn in place");
_Static_assert((int)MOVE_TEXT_SIZE <= ARENA_TEXT_SIZE && (int)STATE_TEXT_SIZE <= ARENA_TEXT_SIZE &&
                   (int)CHANCES_MAX <= ARENA_ROLLS_MAX,
               "plugins' buffers must be large enough");

/* ---- The game, as a plugin sees it ---- */

typedef struct {
    ArenaGame shown; /* first, so that its functions can find the rest */
    const Game *game;
    const Entrant *entrant;
    const Request *request; /* while the plugin is to move; or NULL */
} PluginGame;

static const Game *game_of(const ArenaGame *shown) {
    return ((const PluginGame *)shown)->game;
}

static const State *state_of(const ArenaState *state) {
    return (const State *)state;
}

static ArenaRoll roll_of(Chance chance) {
    return (ArenaRoll){(uint8_t)(chance.roll >> 8), (uint8_t)chance.roll, chance.weight};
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
        rolls[i] = roll_of(chances[i]);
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
    game_format_state(game_of(shown), state_of(state), text);
}

static void format_move(const ArenaGame *shown, const ArenaState *state, ArenaMove move,
                        char text[ARENA_TEXT_SIZE]) {
    game_format_move(game_of(shown), state_of(state), move, text);
}

static bool parse_move(const ArenaGame *shown, const ArenaState *state, const char *text,
                       ArenaMove *move) {
    return game_parse_move(game_of(shown), state_of(state), text, move, &(Error){0});
}

static bool cancelled(const ArenaGame *shown) {
    return entrant_cancelled(((const PluginGame *)shown)->entrant);
}

/* `rules` must outlive the result. */
static ArenaGame show_game(const Rules *rules) {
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
        .cancelled = cancelled,
    };
    if (game_accessories(game)->show_to_plugin)
        game_accessories(game)->show_to_plugin(game, &shown);
    return shown;
}

/* ---- The player ---- */

typedef struct {
    Builtin base;
    const ArenaPlugin *plugin;
    void *self;
    Rules rules; /* as it sees them */
    PluginGame game;
    ArenaState state, start; /* copies, so that the referee's own are out of the plugin's reach */
    VECTOR(ArenaStep) steps;
} Plugged;

static bool check_plugin(const ArenaPlugin *plugin, const Entrant *entrant, Error *error) {
    const Game *game = entrant->rules->game;
    if (!plugin)
        return FAIL_INPUT(error, "it does not define arena_plugin; see include/arena/plugin.h");
    if (plugin->version != ARENA_PLUGIN_VERSION)
        return FAIL_INPUT(error,
                          "it is for version %u of the plugin interface, and this arena has "
                          "version %d; recompile it with this arena's arena/plugin.h",
                          plugin->version, ARENA_PLUGIN_VERSION);
    if (!plugin->create || (!plugin->turn && !plugin->think))
        return FAIL_INPUT(error, "its arena_plugin needs both create and turn, or think");
    if (plugin->game && !str_same_name(plugin->game, game->name))
        return FAIL_INPUT(error, "it plays only %.60s, not %s", plugin->game, game->name);
    if (entrant->player_options.count > 0 && !plugin->set_option)
        return FAIL_INPUT(error, "it takes no --option, for its arena_plugin has no set_option");
    return true;
}

/* Without a slash, dlopen would search the system's folders instead. */
static char *library_path(const Entrant *entrant) {
    AUTO_FREE char *path = entrant_path(entrant, entrant->argument);
    return str_format("%s%s", strchr(path, '/') ? "" : "./", path);
}

static void *open_library(const Entrant *entrant, Error *error) {
    AUTO_FREE char *path = library_path(entrant);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        error_set(error, ERROR_INPUT, "cannot load the plugin: %s", dlerror());
    if (!library || check_plugin(dlsym(library, PLUGIN_NAME), entrant, error))
        return library;
    dlclose(library);
    error_prefix(error, "plugin %s: ", entrant->argument);
    return NULL;
}

static bool plugin_inspect(Entrant *entrant, Error *error) {
    AUTO_FREE char *path = library_path(entrant);
    if (!file_hash(path, &entrant->fingerprint))
        return FAIL_INPUT(error, "there is no plugin file %s", path);
    void *library = open_library(entrant, error);
    if (!library)
        return false;
    entrant->asks_to_deliberate = ((const ArenaPlugin *)dlsym(library, PLUGIN_NAME))->think != NULL;
    dlclose(library);
    return true;
}

static bool set_options(const Plugged *plugged, const PlayerOptions *options, Error *error) {
    vector_for (each, options)
        if (!plugged->plugin->set_option(plugged->self, each->name, each->value))
            return FAIL_INPUT(error, "the plugin refuses the option %.100s=%.100s", each->name,
                              each->value);
    return true;
}

static bool plugin_start_game(Player *player, const GameStart *start, Violation *violation) {
    Plugged *plugged = (Plugged *)player;
    Error error;
    if (start->tuned && !set_options(plugged, start->tuned, &error))
        return FAIL_VIOLATION(violation, CAUSE_NO_START, "%.500s", error.message);
    if (plugged->plugin->start_game)
        plugged->plugin->start_game(plugged->self, start->side, start->seed);
    return true;
}

static ArenaClock clock_of(const Request *request, unsigned side) {
    if (!request->clocks)
        return (ArenaClock){0};
    const Clock *clock = &request->clocks->of[side];
    const TimeControl *control = &clock->control;
    return (ArenaClock){clock->left,    control->increment, control->move_time,
                        control->nodes, control->depth,     clock->moves_to_go};
}

static void think(Plugged *plugged, const Request *request, Reply *reply) {
    const History *history = request->history;
    const size_t count = history ? history->count : 0;
    vector_reserve(&plugged->steps, count + 1);
    for (size_t i = 0; i < count; i++) {
        const Step *step = &history->steps[i];
        plugged->steps.items[i] =
            step->is_roll ? (ArenaStep){0, roll_of((Chance){step->roll, 0}), step->side, true}
                          : (ArenaStep){.move = step->move, .side = step->side};
    }
    game_copy(plugged->base.game, (State *)&plugged->start,
              history ? &history->start : request->state);
    const unsigned side = request->state->turn.side;
    const ArenaRequest asked = {&plugged->state, &plugged->start,         plugged->steps.items,
                                count,           clock_of(request, side), clock_of(request, !side)};
    ArenaReply answer = {0};
    plugged->plugin->think(plugged->self, &asked, &answer);
    *reply = (Reply){.move = answer.move,
                     .score = answer.score,
                     .depth = answer.depth,
                     .scored = answer.scored,
                     .resigns = answer.resigns};
}

static bool plugin_turn(Player *player, const Request *request, Reply *reply,
                        Violation *violation) {
    Plugged *plugged = (Plugged *)player;
    game_copy(plugged->base.game, (State *)&plugged->state, request->state);
    plugged->game.request = request;
    const bool on_clock =
        request->clocks &&
        isfinite(clock_allowance(&request->clocks->of[request->state->turn.side]));
    const EffortMeter effort = on_clock ? effort_begin(0) : (EffortMeter){0};
    const double asked = on_clock ? clock_seconds() : 0;
    if (plugged->plugin->think)
        think(plugged, request, reply);
    else
        reply->move = plugged->plugin->turn(plugged->self, &plugged->state);
    if (on_clock) /* it is not charged for its waits for a core */
        reply->nanoseconds = 1 + (uint64_t)(1e9 * effort_end(&effort, clock_seconds() - asked));
    plugged->game.request = NULL;
    return !entrant_cancelled(plugged->base.entrant) ||
           FAIL_VIOLATION(violation, CAUSE_CANCELLED, "cancelled");
}

static bool plugin_end_game(Player *player, const State *state, int points, Violation *violation) {
    Plugged *plugged = (Plugged *)player;
    game_copy(plugged->base.game, (State *)&plugged->state, state);
    if (plugged->plugin->end_game)
        plugged->plugin->end_game(plugged->self, &plugged->state, points);
    return true;
}

static void plugin_destroy(Player *player) {
    Plugged *plugged = (Plugged *)player;
    if (plugged->self && plugged->plugin->destroy)
        plugged->plugin->destroy(plugged->self);
    vector_free(&plugged->steps);
    builtin_destroy(player);
}

static Player *plugin_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods = {
        builtin_name, plugin_start_game, plugin_turn, plugin_end_game,
        NULL,         plugin_destroy,    NULL,        NULL};
    Plugged *plugged = builtin_new(sizeof *plugged, &methods, entrant);
    plugged->plugin = dlsym(entrant->shared, PLUGIN_NAME);
    const Accessories *accessories = game_accessories(entrant->rules->game);
    const bool knows_stakes =
        accessories->plugin_knows_stakes && accessories->plugin_knows_stakes(plugged->plugin);
    builtin_see_stakes(&plugged->base, knows_stakes);
    plugged->rules = knows_stakes ? *entrant->rules : rules_without_stakes(entrant->rules);
    plugged->game = (PluginGame){show_game(&plugged->rules), plugged->rules.game, entrant, NULL};
    plugged->self = plugged->plugin->create(&plugged->game.shown);
    if (plugged->self ? set_options(plugged, &entrant->player_options, error)
                      : FAIL_SYSTEM(error, "the plugin's create returned NULL"))
        return (Player *)plugged;
    plugin_destroy((Player *)plugged);
    return NULL;
}

static void plugin_release(void *library) {
    dlclose(library);
}

/* Only a player can refuse an option, so one is made before any game. */
static bool plugin_prepare(Entrant *entrant, Error *error) {
    entrant->shared = open_library(entrant, error);
    if (!entrant->shared || entrant->player_options.count == 0)
        return entrant->shared != NULL;
    Player *trial = plugin_create(entrant, error);
    if (trial)
        plugin_destroy(trial);
    return trial != NULL;
}

const Strategy plugin_strategy = {
    .name = "plugin",
    .summary = "a shared library, as fast as a built-in strategy",
    .argument = "PATH",
    .outside = true,
    .takes_options = true,
    .inspect = plugin_inspect,
    .prepare = plugin_prepare,
    .release = plugin_release,
    .create = plugin_create,
};
