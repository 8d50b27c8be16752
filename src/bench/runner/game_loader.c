#include "bench/runner/game_loader.h"

#include "base/secret.h"
#include "engine/game/registry.h"
#include "engine/loaded/loaded.h"
#include "process/command.h"
#include "process/spawner.h"

#include "bench/identity/reading.h"
#include <errno.h>
#include <inttypes.h>

typedef struct Loan Loan;
struct Loan {
    char *spec, *argument, *directory;
    char *revealed; /* the argument, with its secrets */
    bool is_command;
    Reading reading;
    Map own; /* a manifest of its project's files */
    uint32_t files;
    LoadedSource source;
    LoadedGame *loaded;
    Rules rules;
    Loan *next;
};

struct GameLoader {
    Spawner *spawner;
    Spawner *own_spawner;
    Loan *loans;
};

GameLoader *game_loader_new(Spawner *spawner) {
    return memory_copy(&(GameLoader){.spawner = spawner}, sizeof(GameLoader));
}

static void loan_free(Loan *loan) {
    loaded_close(loan->loaded);
    reading_free(&loan->reading);
    map_free(&loan->own);
    free(loan->spec);
    free(loan->argument);
    free(loan->revealed);
    free(loan->directory);
    free(loan);
}

void game_loader_free(GameLoader *loader) {
    while (loader->loans) {
        Loan *loan = loader->loans;
        loader->loans = loan->next;
        loan_free(loan);
    }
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
static bool hash_files(const Loan *loan, uint32_t *files, Error *error) {
    Hashes hashes = {.own = loan->is_command ? hash_string(0, loan->argument) : 0};
    AUTO_FREE char *library = file_path_in(loan->directory, loan->argument);
    const bool ok = loan->is_command ? shell_visit(loan->argument, loan->directory,
                                                   &(ShellVisitor){take_named, &hashes}, error)
                                     : file_hash(library, &hashes.own) ||
                                           FAIL_INPUT(error, "there is no file %s", library);
    uint64_t sum = 0;
    vector_for (file, &loan->own) {
        AUTO_FREE char *path = file_path_in(loan->directory, file->key);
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
    const Loan *loan = context;
    AUTO(Map) changes = {0};
    manifest_find_changes(&loan->own, loan->directory, &changes);
    uint32_t files = 0;
    return changes.count == 0 && hash_files(loan, &files, &(Error){0}) && files == loan->files;
}

/* ---- Loading ---- */

static bool prepare(Loan *loan, Error *error) {
    if (strlen(loan->spec) >= GAME_SPEC_SIZE)
        return FAIL_INPUT(error, "it is longer than the limit of %d bytes", GAME_SPEC_SIZE - 1);
    char name[SPEC_NAME_SIZE];
    const char *rest = option_split_spec(loan->spec, name);
    rest += strspn(rest, " \t");
    const char *options = game_loader_find_options(loan->spec);
    loan->argument = str_format("%.*s", (int)(options ? options - rest : GAME_SPEC_SIZE), rest);
    loan->is_command = is_kind(loan->spec, "cmd");
    if (!*loan->argument)
        return FAIL_INPUT(error, "write cmd:COMMAND or plugin:PATH");
    loan->revealed = secret_reveal(loan->argument, error);
    return loan->revealed && hash_files(loan, &loan->files, error);
}

static bool settle(Loan *loan, Error *error) {
    const LoadedGame *loaded = loan->loaded;
    const Game *game = &loaded->game;
    const char *options = game_loader_find_options(loan->spec);
    OptionValue values[OPTIONS_MAX];
    Rules *rules = &loan->rules;
    *rules = (Rules){.game = game, .source = loan->spec, .directory = loan->directory};
    if (!option_parse(loaded->options, game->name, options ? options + 1 : "", values, error) ||
        !game->setup(game, values, &rules->initial, error))
        return false;
    reading_follow(&loan->reading);
    trail_close(&loan->reading.trail);
    AUTO_FREE char *own = reading_manifest(&loan->reading);
    manifest_read_own(own, &loan->own);
    if (!hash_files(loan, &loan->files, error))
        return false;
    AUTO(Text) spec = {0};
    option_write_spec(loaded->options, game->name, values, &spec);
    text_format(&spec, "%c" OWN_SPEC_KEY "=%08" PRIx32, strchr(spec.bytes, ':') ? ',' : ':',
                loan->files);
    const bool fits = spec.length < sizeof rules->spec;
    str_fit(rules->spec, sizeof rules->spec, spec.bytes);
    return fits || FAIL_INPUT(error, "its options are too long");
}

static bool load(GameLoader *loader, Loan *loan, Error *error) {
    if (loan->is_command && !loader->spawner &&
        !(loader->spawner = loader->own_spawner = spawner_start(error)))
        return false;
    loan->reading = reading_new(loan->directory);
    trail_open(&loan->reading.trail, 1);
    loan->source =
        (LoadedSource){loan->spec,   loan->revealed, loan->directory,     loader->spawner,
                       is_unchanged, loan,           &loan->reading.trail};
    loan->loaded = (loan->is_command ? program_open : library_open)(&loan->source, error);
    return loan->loaded && settle(loan, error);
}

static bool has_files_of(const Loan *loan, const char *expected, Error *error) {
    const char *files = expected ? strrchr(expected, '=') : NULL;
    return !expected || (files && strtoul(files + 1, NULL, 16) == loan->files) ||
           FAIL_INPUT(error,
                      "its files in %s are not those of %.100s; results under other rules cannot "
                      "be continued or shown",
                      loan->directory, expected);
}

static Loan *find(GameLoader *loader, const char *spec, const char *directory, Error *error) {
    Loan *fresh = memory_new(1, sizeof *fresh);
    AUTO_FREE char *copy = str_copy(spec);
    fresh->spec = str_copy(str_trim(copy));
    fresh->directory = realpath(directory, NULL);
    const int cause = errno;
    for (Loan *loan = loader->loans; loan; loan = loan->next) {
        if (str_equal(loan->spec, fresh->spec) && str_equal(loan->directory, fresh->directory)) {
            loan_free(fresh);
            return loan;
        }
    }
    if ((fresh->directory ||
         FAIL_INPUT(error, "cannot enter %s: %s", directory, strerror(cause))) &&
        prepare(fresh, error) && load(loader, fresh, error)) {
        fresh->next = loader->loans;
        return loader->loans = fresh;
    }
    loan_free(fresh);
    return NULL;
}

bool game_loader_rules_again(GameLoader *loader, const char *source, const char *directory,
                             const char *expected, bool is_guessed, Rules *rules, Error *error) {
    if (!loader)
        return FAIL_INPUT(error, "this command does not load the game \"%.300s\"", source);
    const Loan *loan = find(loader, source, directory ? directory : ".", error);
    if (!loan || (!is_guessed && !has_files_of(loan, expected, error)))
        return FAIL_WITHIN(error, "the game \"%.300s\"%s: ", source,
                           !loan && error->kind == ERROR_SYSTEM ? " failed" : "");
    *rules = loan->rules;
    if (is_guessed &&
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
    for (const Loan *loan = loader->loans; loan; loan = loan->next)
        if (!rules_are_sound(&loan->rules, error))
            return false;
    return true;
}
