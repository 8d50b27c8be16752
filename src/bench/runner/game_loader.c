#include "bench/runner/game_loader.h"

#include "base/secret.h"
#include "bench/identity/reading.h"
#include "engine/game/registry.h"
#include "engine/loaded/loaded.h"
#include "process/command.h"
#include "process/spawner.h"

#include <errno.h>
#include <inttypes.h>

typedef struct {
    char *spec, *argument;
    char *revealed; /* the argument, with its secrets */
    Reading reading;
    Map manifest; /* of its project's files */
    uint32_t files;
    LoadedSource source;
    LoadedGame *loaded; /* NULL if it could not be */
    Rules rules;
} OwnGame;

struct GameLoader {
    Spawner *spawner;
    Spawner *own_spawner;
    Map games; /* by folder and spec */
};

GameLoader *game_loader_new(Spawner *spawner) {
    return memory_copy(&(GameLoader){.spawner = spawner}, sizeof(GameLoader));
}

static void own_game_free(OwnGame *own) {
    loaded_close(own->loaded);
    reading_free(&own->reading);
    map_free(&own->manifest);
    free(own->spec);
    free(own->argument);
    free(own->revealed);
    *own = (OwnGame){0};
}

void game_loader_free(GameLoader *loader) {
    vector_for (game, &loader->games)
        own_game_free(game->value);
    map_free(&loader->games);
    spawner_stop(loader->own_spawner);
    free(loader);
}

static bool is_kind(const char *spec, const char *kind) {
    char name[SPEC_NAME_SIZE];
    option_split_spec(spec, name);
    return str_same_name(name, kind);
}

bool game_loader_is_source(const char *spec) {
    return is_kind(spec, "cmd") || is_kind(spec, "plugin");
}

/* They follow the last colon and start with "key=". A space or a quote makes them the command's. */
const char *game_loader_find_options(const char *spec) {
    const char *colon = strrchr(spec, ':');
    if (colon == strchr(spec, ':') || strpbrk(colon, " \t\"'"))
        return NULL;
    const size_t key = strcspn(colon + 1, "=,./");
    return key > 0 && colon[1 + key] == '=' ? colon : NULL;
}

/* ---- What tells one version of a game from another ---- */

typedef struct {
    uint64_t own, installed;
    Map named; /* a set of real paths */
} Hashes;

static void take_named(void *context, const char *directory, const char *path, bool installed) {
    Hashes *hashes = context;
    AUTO_FREE char *real = file_real_path(path);
    file_hash(path, installed ? &hashes->installed : &hashes->own);
    if (!installed)
        map_add(&hashes->named, real);
}

/* A hash of the library; or of the command, the files that it names, and the others of its project
 * that it has read. It is the same for a copy in another folder, and with another build of an
 * interpreter. Fails if the program or the library is plainly missing. */
static bool hash_files(const OwnGame *own, uint32_t *files, Error *error) {
    const bool is_command = is_kind(own->spec, "cmd");
    const char *folder = own->reading.folder;
    Hashes hashes = {.own = is_command ? hash_string(0, own->argument) : 0};
    AUTO_FREE char *library = file_path_in(folder, own->argument);
    const bool ok =
        is_command
            ? shell_visit(own->argument, folder, &(ShellVisitor){take_named, &hashes}, error)
            : file_hash(library, &hashes.own) || FAIL_INPUT(error, "there is no file %s", library);
    uint64_t sum = 0;
    vector_for (file, &own->manifest) {
        AUTO_FREE char *path = file_path_in(folder, file->key);
        AUTO_FREE char *real = file_real_path(path);
        if (!map_find(&hashes.named, real))
            sum += hash_string(*(uint64_t *)file->value, file->key);
    }
    const bool has_own = hashes.named.count > 0 || sum;
    map_free(&hashes.named);
    *files =
        (uint32_t)hash_mix(hash_add(hash_add(hashes.own, sum), has_own ? 0 : hashes.installed));
    return ok;
}

static bool is_unchanged(const void *context) {
    const OwnGame *own = context;
    AUTO(Map) changes = {0};
    manifest_find_changes(&own->manifest, own->reading.folder, &changes);
    uint32_t files = 0;
    return changes.count == 0 && hash_files(own, &files, &(Error){0}) && files == own->files;
}

/* ---- Loading ---- */

static bool open_source(GameLoader *loader, OwnGame *own, const char *options, Error *error) {
    if (strlen(own->spec) >= GAME_SPEC_SIZE)
        return FAIL_INPUT(error, "it is longer than the limit of %d bytes", GAME_SPEC_SIZE - 1);
    char kind[SPEC_NAME_SIZE];
    const char *rest = option_split_spec(own->spec, kind);
    const bool is_command = str_same_name(kind, "cmd");
    rest += strspn(rest, " \t");
    own->argument = str_format("%.*s", (int)(options ? options - rest : GAME_SPEC_SIZE), rest);
    if (!*own->argument)
        return FAIL_INPUT(error, "write cmd:COMMAND or plugin:PATH");
    own->revealed = secret_reveal(own->argument, error);
    if (!own->revealed || !hash_files(own, &own->files, error) ||
        (is_command && !loader->spawner &&
         !(loader->spawner = loader->own_spawner = spawner_start(error))))
        return false;
    trail_open(&own->reading.trail, 1);
    own->source = (LoadedSource){own->spec,    own->revealed, own->reading.folder, loader->spawner,
                                 is_unchanged, own,           &own->reading.trail};
    return (own->loaded = (is_command ? program_open : library_open)(&own->source, error)) != NULL;
}

static bool load(GameLoader *loader, OwnGame *own, Error *error) {
    const char *options = game_loader_find_options(own->spec);
    if (!open_source(loader, own, options, error))
        return false;
    const Game *game = &own->loaded->game;
    OptionValue values[OPTIONS_MAX];
    own->rules = (Rules){.game = game, .source = own->spec, .directory = own->reading.folder};
    if (!option_parse(own->loaded->options, game->name, options ? options + 1 : "", values,
                      error) ||
        !game->setup(game, values, &own->rules.initial, error))
        return false;
    reading_close_trail(&own->reading);
    AUTO_FREE char *manifest = reading_manifest(&own->reading);
    manifest_read_own(manifest, &own->manifest);
    if (!hash_files(own, &own->files, error))
        return false;
    AUTO(Text) spec = {0};
    option_write_spec(own->loaded->options, game->name, values, &spec);
    text_format(&spec, "%c" OWN_SPEC_KEY "=%08" PRIx32, strchr(spec.bytes, ':') ? ',' : ':',
                own->files);
    str_fit(own->rules.spec, sizeof own->rules.spec, spec.bytes);
    return spec.length < sizeof own->rules.spec || FAIL_INPUT(error, "its options are too long");
}

static const OwnGame *find(GameLoader *loader, const char *spec, const char *directory,
                           Error *error) {
    AUTO_FREE char *folder = realpath(directory, NULL);
    if (!folder) {
        error_set(error, ERROR_INPUT, "cannot enter %s: %s", directory, strerror(errno));
        return NULL;
    }
    AUTO_FREE char *copy = str_copy(spec);
    AUTO_FREE char *key = str_format("%s\n%s", folder, str_trim(copy));
    OwnGame *own = map_at(&loader->games, key, OwnGame);
    if (own->loaded)
        return own;
    *own = (OwnGame){str_copy(str_trim(copy)), .reading = reading_new(folder)};
    if (!load(loader, own, error))
        own_game_free(own);
    return own->loaded ? own : NULL;
}

bool game_loader_rules_again(GameLoader *loader, const char *source, const char *directory,
                             const char *expected, bool is_guessed, Rules *rules, Error *error) {
    if (!loader)
        return FAIL_INPUT(error, "this command does not load the game \"%.300s\"", source);
    const OwnGame *own = find(loader, source, directory ? directory : ".", error);
    if (!own)
        return FAIL_WITHIN(error, "the game \"%.300s\"%s: ", source,
                           error->kind == ERROR_SYSTEM ? " failed" : "");
    const char *files = expected ? strrchr(expected, '=') : NULL;
    if (expected && !is_guessed && !(files && strtoul(files + 1, NULL, 16) == own->files))
        return FAIL_INPUT(error,
                          "the game \"%.300s\": its files in %s are not those of %.100s; results "
                          "under other rules cannot be continued or shown",
                          source, own->reading.folder, expected);
    *rules = own->rules;
    if (expected && is_guessed &&
        strncmp(expected, rules->spec, (size_t)(strrchr(rules->spec, '=') - rules->spec)) == 0)
        str_fit(rules->spec, sizeof rules->spec, expected);
    return rules_are_sound(rules, error) &&
           (!expected || str_equal(expected, rules->spec) ||
            FAIL_INPUT(error, "the game \"%.300s\" is now %s, not %.100s", source, rules->spec,
                       expected));
}

bool game_loader_rules(GameLoader *loader, const char *spec, const char *directory, Rules *rules,
                       Error *error) {
    if (game_loader_is_source(spec))
        return game_loader_rules_again(loader, spec, directory, NULL, false, rules, error);
    if (rules_parse(spec, rules, error))
        return true;
    if (strcspn(spec, "./") < strcspn(spec, ":"))
        error_set(error, ERROR_INPUT,
                  "unknown game \"%.100s\"; for one of your own, write cmd:COMMAND or plugin:PATH, "
                  "as in 'cmd:python3 othello.py'",
                  spec);
    return false;
}

bool game_loader_all_sound(const GameLoader *loader, Error *error) {
    vector_for (game, &loader->games)
        if (((OwnGame *)game->value)->loaded &&
            !rules_are_sound(&((OwnGame *)game->value)->rules, error))
            return false;
    return true;
}
