/* `plugin:PATH`: a player in a shared library, written against include/arena/plugin.h. */
#include "base/file.h"
#include "base/str.h"
#include "engine/players/plugin/plugin_game.h"
#include "engine/referee/builtin.h"

#include <dlfcn.h>
#include <stdlib.h>

typedef struct {
    void *handle;
    ArenaPlugin plugin; /* with NULL for what its version lacks */
} Library;

typedef struct {
    Builtin base;
    const ArenaPlugin *plugin;
    void *self;
    Rules rules; /* as it sees them */
    PluginGame game;
    ArenaState state, start; /* copies, so that the referee's own are out of the plugin's reach */
    ArenaStep *steps;
    size_t step_capacity;
} Plugged;

static bool read_plugin(const ArenaPlugin *found, const Entrant *entrant, ArenaPlugin *plugin,
                        Error *error) {
    const Game *game = entrant->rules->game;
    if (!found)
        return FAIL_INPUT(error, "it does not define arena_plugin; see include/arena/plugin.h");
    if (found->version < 1 || found->version > ARENA_PLUGIN_VERSION)
        return FAIL_INPUT(error,
                          "it is for version %u of the plugin interface, and this arena has "
                          "version %d; build it again",
                          found->version, ARENA_PLUGIN_VERSION);
    *plugin = (ArenaPlugin){0};
    memcpy(plugin, found, found->version == 1 ? offsetof(ArenaPlugin, think) : sizeof *plugin);
    if (plugin->version == 1 && game->state_size > PLUGIN_1_STATE_SIZE)
        return FAIL_INPUT(error,
                          "the positions of %s are too large for version 1 of the plugin "
                          "interface; build it again with this arena's plugin.h",
                          game->name);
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
    char *path = entrant_path(entrant, entrant->argument);
    char *anchored = str_format("%s%s", strchr(path, '/') ? "" : "./", path);
    free(path);
    return anchored;
}

static bool open_library(const Entrant *entrant, Library *library, Error *error) {
    char *path = library_path(entrant);
    library->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    free(path);
    if (!library->handle)
        return FAIL_INPUT(error, "cannot load the plugin: %s", dlerror());
    if (read_plugin(dlsym(library->handle, "arena_plugin"), entrant, &library->plugin, error))
        return true;
    dlclose(library->handle);
    return FAIL_WITHIN(error, "plugin %s: ", entrant->argument);
}

static bool plugin_inspect(Entrant *entrant, Error *error) {
    char *path = library_path(entrant);
    const bool readable = file_hash(path, &entrant->fingerprint) ||
                          FAIL_INPUT(error, "there is no plugin file %s", path);
    free(path);
    Library library;
    if (!readable || !open_library(entrant, &library, error))
        return false;
    entrant->asks_to_deliberate = library.plugin.think != NULL;
    dlclose(library.handle);
    return true;
}

static bool set_options(const Plugged *plugged, const PlayerOptions *options, Error *error) {
    for (size_t i = 0; i < options->count; i++) {
        const PlayerOption *each = &options->items[i];
        if (!plugged->plugin->set_option(plugged->self, each->name, each->value))
            return FAIL_INPUT(error, "the plugin refuses the option %.100s=%.100s", each->name,
                              each->value);
    }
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
    plugged->steps =
        memory_reserve(plugged->steps, &plugged->step_capacity, count + 1, sizeof(ArenaStep));
    for (size_t i = 0; i < count; i++) {
        const Step *step = &history->steps[i];
        plugged->steps[i] =
            step->is_roll ? (ArenaStep){0, plugin_roll((Chance){step->roll, 0}), step->side, true}
                          : (ArenaStep){.move = step->move, .side = step->side};
    }
    game_copy(plugged->base.game, (State *)&plugged->start,
              history ? &history->start : request->state);
    const unsigned side = request->state->turn.side;
    const ArenaRequest asked = {&plugged->state, &plugged->start,         plugged->steps,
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
    if (plugged->plugin->think)
        think(plugged, request, reply);
    else
        reply->move = plugged->plugin->turn(plugged->self, &plugged->state);
    plugged->game.request = NULL;
    if (plugged->game.overflow)
        return FAIL_VIOLATION(violation, CAUSE_NO_START,
                              "%s of this game are too large for version 1 of the plugin "
                              "interface; build it again with this arena's plugin.h",
                              plugged->game.overflow);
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
    free(plugged->steps);
    builtin_destroy(player);
}

static Player *plugin_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods = {
        builtin_name, plugin_start_game, plugin_turn, plugin_end_game, NULL, plugin_destroy, NULL};
    Plugged *plugged = builtin_new(sizeof *plugged, &methods, entrant);
    plugged->plugin = &((const Library *)entrant->shared)->plugin;
    builtin_see_stakes(&plugged->base, plugged->plugin->knows_cube);
    plugged->rules =
        plugged->plugin->knows_cube ? *entrant->rules : rules_without_stakes(entrant->rules);
    plugged->game = plugin_game_for(entrant, &plugged->rules, plugged->plugin->version);
    plugged->self = plugged->plugin->create(&plugged->game.shown);
    if (plugged->self ? set_options(plugged, &entrant->player_options, error)
                      : FAIL_SYSTEM(error, "the plugin's create returned NULL"))
        return (Player *)plugged;
    plugin_destroy((Player *)plugged);
    return NULL;
}

static void plugin_release(void *shared) {
    dlclose(((Library *)shared)->handle);
    free(shared);
}

/* Only a player can refuse an option, so one is made before any game. */
static bool plugin_prepare(Entrant *entrant, Error *error) {
    Library library;
    if (!open_library(entrant, &library, error))
        return false;
    entrant->shared = memory_copy(&library, sizeof library);
    if (entrant->player_options.count == 0)
        return true;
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
