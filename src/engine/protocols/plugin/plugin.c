/* `plugin:PATH`: a player in a shared library, written against include/arena/plugin.h. */
#include "base/file.h"
#include "base/str.h"
#include "engine/protocols/plugin/plugin_game.h"
#include "engine/referee/builtin.h"

#include <dlfcn.h>
#include <stdlib.h>

typedef struct {
    void *handle;
    const ArenaPlugin *plugin;
} Library;

typedef struct {
    Builtin base;
    const ArenaPlugin *plugin;
    void *self;
    PluginGame game;
    ArenaState state; /* a copy, so that the referee's own is out of the plugin's reach */
} Plugged;

static bool check_plugin(const ArenaPlugin *plugin, const Game *game, Error *error) {
    if (!plugin)
        return FAIL_INPUT(error, "it does not define arena_plugin; see include/arena/plugin.h");
    if (plugin->version != ARENA_PLUGIN_VERSION)
        return FAIL_INPUT(error,
                          "it is for version %u of the plugin interface, and this arena has "
                          "version %d; build it again",
                          plugin->version, ARENA_PLUGIN_VERSION);
    if (game->state_size > sizeof(ArenaState))
        return FAIL_INPUT(error,
                          "the positions of %s are too large for version 1 of the plugin interface",
                          game->name);
    if (!plugin->create || !plugin->turn)
        return FAIL_INPUT(error, "its arena_plugin needs both create and turn");
    if (plugin->game && !str_same_name(plugin->game, game->name))
        return FAIL_INPUT(error, "it plays only %.60s, not %s", plugin->game, game->name);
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
    library->plugin = dlsym(library->handle, "arena_plugin");
    if (check_plugin(library->plugin, entrant->rules->game, error))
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
    dlclose(library.handle);
    return true;
}

static bool plugin_prepare(Entrant *entrant, Error *error) {
    Library library;
    if (!open_library(entrant, &library, error))
        return false;
    entrant->shared = memory_copy(&library, sizeof library);
    return true;
}

static void plugin_release(void *shared) {
    dlclose(((Library *)shared)->handle);
    free(shared);
}

static bool plugin_start_game(Player *player, const GameStart *start, Violation *violation) {
    Plugged *plugged = (Plugged *)player;
    if (plugged->plugin->start_game)
        plugged->plugin->start_game(plugged->self, start->side, start->seed);
    return true;
}

static bool plugin_turn(Player *player, const Request *request, Reply *reply,
                        Violation *violation) {
    Plugged *plugged = (Plugged *)player;
    game_copy(plugged->base.game, (State *)&plugged->state, request->state);
    reply->move = plugged->plugin->turn(plugged->self, &plugged->state);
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
    builtin_destroy(player);
}

static Player *plugin_create(const Entrant *entrant, Error *error) {
    static const PlayerMethods methods = {
        builtin_name, plugin_start_game, plugin_turn, plugin_end_game, NULL, plugin_destroy, NULL};
    Plugged *plugged = builtin_new(sizeof *plugged, &methods, entrant);
    plugged->plugin = ((const Library *)entrant->shared)->plugin;
    plugged->game = plugin_game_for(entrant);
    plugged->self = plugged->plugin->create(&plugged->game.shown);
    if (plugged->self)
        return (Player *)plugged;
    plugin_destroy((Player *)plugged);
    error_set(error, ERROR_SYSTEM, "the plugin's create returned NULL");
    return NULL;
}

const Strategy plugin_strategy = {
    .name = "plugin",
    .summary = "a shared library, as fast as a built-in strategy",
    .argument = "PATH",
    .outside = true,
    .inspect = plugin_inspect,
    .prepare = plugin_prepare,
    .release = plugin_release,
    .create = plugin_create,
};
