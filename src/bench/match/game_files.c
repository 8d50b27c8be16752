#include "bench/match/game_files.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/str.h"
#include "bench/match/imports.h"
#include "process/shell.h"

typedef struct {
    uint64_t own, installed;
    bool has_code; /* so that an installed program is only its interpreter */
} Hashes;

static void take_named(void *context, const char *directory, const char *path, bool installed) {
    Hashes *hashes = context;
    file_hash(path, installed ? &hashes->installed : &hashes->own);
    hashes->has_code |= !installed && imports_is_code(path);
}

/* A game mentions arena, whose program and module may lie beside it, and are not its rules. */
static bool is_arena(const char *path) {
    return str_equal(basename(path), "arena") || str_equal(basename(path), "arena.py");
}

static void take_imports(Hashes *hashes, json_t *imports) {
    uint64_t sum = 0;
    const char *path = NULL;
    json_t *hash = NULL;
    json_object_foreach (imports, path, hash) {
        if (!is_arena(path)) {
            sum += hash_string(json_to_hash(hash), path);
            hashes->has_code |= imports_is_code(path);
        }
    }
    hashes->own = hash_add(hashes->own, sum);
    json_decref(imports);
}

bool game_files_hash(const char *argument, bool is_command, const char *directory, uint32_t *files,
                     Error *error) {
    Hashes hashes = {.own = is_command ? hash_string(0, argument) : 0};
    char *path = file_path_in(directory, argument);
    const bool ok =
        is_command
            ? shell_visit(argument, directory, &(ShellVisitor){take_named, NULL, &hashes}, error)
            : file_hash(path, &hashes.own) || FAIL_INPUT(error, "there is no file %s", path);
    free(path);
    if (ok)
        take_imports(&hashes, imports_find(argument, is_command, directory));
    *files = (uint32_t)hash_mix(hash_add(hashes.own, hashes.has_code ? 0 : hashes.installed));
    return ok;
}
