#include "engine/referee/player_options.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/str.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

static bool add_line(const char *line, PlayerOptions *options, Error *error) {
    char *copy = str_copy(line);
    char *value = copy;
    const char *name = str_trim(strsep(&value, "="));
    const bool ok = (*name && value) || FAIL_INPUT(error, "\"%.60s\" is not NAME=VALUE", line);
    size_t at = 0;
    while (at < options->count && strcasecmp(options->items[at].name, name) != 0)
        at++;
    if (ok && at == options->count) {
        options->items = memory_reserve(options->items, &options->capacity, ++options->count,
                                        sizeof(PlayerOption));
        options->items[at] = (PlayerOption){.name = str_copy(name)};
    }
    if (ok)
        str_replace(&options->items[at].value, str_trim(value));
    free(copy);
    return ok;
}

bool player_options_parse(const char *lines, PlayerOptions *options, Error *error) {
    char *copy = str_copy(lines);
    bool ok = true;
    for (char *rest = copy; ok && rest;)
        ok = add_line(strsep(&rest, "\n"), options, error);
    free(copy);
    return ok;
}

void player_options_free(PlayerOptions *options) {
    for (size_t i = 0; i < options->count; i++) {
        free(options->items[i].name);
        free(options->items[i].value);
    }
    free(options->items);
    *options = (PlayerOptions){0};
}

static uint64_t hash_name(const PlayerOption *option) {
    uint64_t hash = 0;
    for (const char *at = option->name; *at; at++)
        hash = hash_add(hash, (uint64_t)tolower((unsigned char)*at));
    return hash;
}

uint64_t player_options_hash(const PlayerOptions *options, uint64_t hash) {
    for (size_t i = 0; i < options->count; i++)
        hash += hash_mix(hash_string(hash_name(&options->items[i]), options->items[i].value));
    return hash;
}

uint64_t player_options_hash_files(const PlayerOptions *options, const char *directory,
                                   uint64_t hash) {
    for (size_t i = 0; i < options->count; i++) {
        char *path = file_path_in(directory, options->items[i].value);
        uint64_t of_file = hash_name(&options->items[i]);
        if (file_hash(path, &of_file))
            hash += hash_mix(of_file);
        free(path);
    }
    return hash;
}
