#include "engine/referee/entrant.h"

#include "base/secret.h"
#include "engine/game/registry.h"
#include "engine/referee/builtin.h"

#include <ctype.h>

/* A built-in keeps its fingerprint from one release to the next, as it keeps its play. */
static const char built_in_mark[] = "1.0.0";

const Strategy *strategy_registry[MODULES_MAX * MODULE_PARTS_MAX];

/* Those that take options come first. */
__attribute__((constructor)) static void list_strategies(void) {
    size_t count = 0;
    for (int with_argument = 0; with_argument <= 1; with_argument++)
        for (const Module *const *module = modules; *module; module++)
            for (const Strategy *const *entry = (*module)->strategies; *entry; entry++)
                if (((*entry)->argument != NULL) == with_argument)
                    strategy_registry[count++] = *entry;
}

const Strategy *strategy_of_spec(const char *spec) {
    char name[SPEC_NAME_SIZE];
    option_split_spec(spec, name);
    const Strategy *const *entry = strategy_registry;
    while (*entry && !str_same_name(name, (*entry)->name))
        entry++;
    return *entry;
}

static bool plays(const Strategy *strategy, const Game *game) {
    return !strategy->game || game_is_built_in(game, strategy->game);
}

/* NULL, with the nearest name in `error`, if there is no such strategy for `game`. */
static const Strategy *strategy_find(const char *name, const Game *game, Error *error) {
    const Strategy *strategy = strategy_of_spec(name);
    if (strategy && plays(strategy, game))
        return strategy;
    if (strategy) {
        error_set(error, ERROR_INPUT, "player \"%s\" plays only %s, not %s; see arena list",
                  strategy->name, strategy->game, game->name);
        return NULL;
    }
    Suggestion suggestion = {.typed = name};
    for (const Strategy *const *entry = strategy_registry; *entry; entry++)
        if (plays(*entry, game))
            suggest_offer(&suggestion, (*entry)->name);
    error_set(error, ERROR_INPUT, "unknown player \"%s\" for %s", name, game->name);
    if (strpbrk(name, "./"))
        error_append(error, "; for a program, write cmd:COMMAND, as in 'cmd:python3 bot.py'");
    else
        suggest_hint(&suggestion, error);
    return NULL;
}

/* ---- Entrants ---- */

static bool read_argument(Entrant *entrant, const char *rest, Error *error) {
    const Strategy *strategy = entrant->strategy;
    AUTO_FREE char *copy = str_copy(rest);
    const char *argument = str_trim(copy);
    entrant->spec = str_format("%s:%s", strategy->name, argument);
    if (!*argument)
        return FAIL_INPUT(error, "player \"%s\" is incomplete; write %s:%s", strategy->name,
                          strategy->name, strategy->argument);
    entrant->argument = secret_reveal(argument, error);
    return entrant->argument != NULL;
}

static bool read_options(Entrant *entrant, const char *rest, Error *error) {
    const Strategy *strategy = entrant->strategy;
    Option options[OPTIONS_MAX + 1] = {{0}};
    size_t count = 0;
    for (; strategy->options && strategy->options[count].key; count++)
        options[count] = strategy->options[count];
    options[count] = noise_option;
    if (!option_parse(options, strategy->name, rest, entrant->options, error))
        return false;
    entrant->noise = entrant->options[count].real;
    Text spec = {0};
    option_write_spec(options, strategy->name, entrant->options, &spec);
    entrant->spec = text_take(&spec);
    return true;
}

/* The same whatever their order and the case of their names. It takes in the files that their
 * values name, unless a version stands for those. */
static uint64_t hash_player_options(const Entrant *entrant) {
    uint64_t sum = 0;
    vector_for (option, &entrant->player_options) {
        uint64_t hash = 0;
        for (const char *at = option->name; *at; at++)
            hash = hash_add(hash, (uint64_t)tolower((unsigned char)*at));
        sum += hash_mix(hash_string(hash, option->value));
        AUTO_FREE char *path = entrant_path(entrant, option->value);
        if (!entrant->settings.version && file_hash(path, &hash))
            sum += hash_mix(hash);
    }
    return sum;
}

/* The secrets among its options are revealed only after they have been hashed. */
static bool identify(Entrant *entrant, Error *error) {
    const Strategy *strategy = entrant->strategy;
    const EntrantSettings *settings = &entrant->settings;
    if (settings->options && !strategy->takes_options)
        return FAIL_INPUT(error,
                          "player \"%.200s\" takes no --option; to give one to its opponent "
                          "alone, use --a-option or --b-option, or in a suite a [player] section",
                          entrant->spec);
    if (!player_options_parse(settings->options, &entrant->player_options, error))
        return false;
    str_fit(entrant->name, sizeof entrant->name, settings->name ? settings->name : entrant->spec);
    const uint64_t of_spec = hash_string(0, entrant->spec);
    entrant->fingerprint = strategy->outside ? of_spec : hash_string(of_spec, built_in_mark);
    if (strategy->edition > 0)
        entrant->fingerprint = hash_add(entrant->fingerprint, (uint64_t)strategy->edition);
    if (strategy->inspect && !strategy->inspect(entrant, error))
        return false;
    if (settings->version)
        entrant->fingerprint = hash_string(of_spec, settings->version);
    entrant->fingerprint += hash_player_options(entrant);
    vector_for (option, &entrant->player_options) {
        AUTO_FREE char *hidden = option->value;
        if (!(option->value = secret_reveal(hidden, error)))
            return false;
    }
    return true;
}

Entrant *entrant_inspect(const char *spec, const Rules *rules, const EntrantSettings *settings,
                         Error *error) {
    char name[SPEC_NAME_SIZE];
    const char *rest = option_split_spec(spec, name);
    const Strategy *strategy = strategy_find(name, rules->game, error);
    if (!strategy)
        return NULL;
    AUTO(Entrant) *entrant = memory_new(1, sizeof *entrant);
    entrant->strategy = strategy;
    entrant->rules = rules;
    if (settings)
        entrant->settings = *settings;
    if ((strategy->argument ? read_argument : read_options)(entrant, rest, error) &&
        identify(entrant, error))
        return TAKE(entrant);
    secret_scrub(error->message);
    return NULL;
}

Entrant *entrant_open(const char *spec, const Rules *rules, const EntrantSettings *settings,
                      Error *error) {
    AUTO(Entrant) *entrant = entrant_inspect(spec, rules, settings, error);
    if (!entrant || !entrant->strategy->prepare || entrant->strategy->prepare(entrant, error))
        return TAKE(entrant);
    secret_scrub(error->message);
    return NULL;
}

void entrant_close(Entrant *entrant) {
    if (!entrant)
        return;
    if (entrant->shared && entrant->strategy->release)
        entrant->strategy->release(entrant->shared);
    player_options_free(&entrant->player_options);
    free(entrant->spec);
    free(entrant->argument);
    free(entrant);
}

Player *entrant_create_player(const Entrant *entrant, Error *error) {
    return noise_add(entrant->strategy->create(entrant, error), entrant);
}
