#include "bench/run/manifest.h"

#include "base/number.h"

enum { HASH_DIGITS = 16, PATHS_NAMED = 5 };

void manifest_read(const char *text, Map *files) {
    AUTO_FREE char *copy = str_copy(text);
    for (char *rest = copy, *line = NULL; (line = strsep(&rest, "\n"));) {
        if (strlen(line) <= HASH_DIGITS + 1)
            continue;
        char *path = line + HASH_DIGITS + 1;
        char *to = path;
        for (const char *at = path; *at; at++, to++) {
            *to = *at;
            if (*at == '%' && at[1] && at[2]) {
                *to = (char)strtoul((char[]){at[1], at[2], '\0'}, NULL, 16);
                at += 2;
            }
        }
        *to = '\0';
        if (!map_find(files, path))
            *map_at(files, path, uint64_t) = strtoull(line, NULL, 16);
    }
}

/* A path may hold any bytes, and the line must go into a database or a baseline as it is. */
void manifest_add_line(Text *text, const char *path, uint64_t hash) {
    text_format(text, "%s ", number_hex(hash).text);
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        if (*at < ' ' || *at > '~' || strchr("%;#\"'", *at) || (*at == ' ' && !at[1]))
            text_format(text, "%%%02X", *at);
        else
            text_add_char(text, (char)*at);
    text_add_char(text, '\n');
}

const char *manifest_unseen(const Map *files) {
    vector_for (file, files)
        if (strncmp(file->key, MANIFEST_UNSEEN, strlen(MANIFEST_UNSEEN)) == 0)
            return file->key + strlen(MANIFEST_UNSEEN);
    return NULL;
}

void manifest_compare(const Map *a, const Map *b, Map *paths) {
    vector_for (file, a) {
        const uint64_t *other = map_find(b, file->key);
        if (other && *other != *(uint64_t *)file->value)
            map_add(paths, file->key);
    }
}

char *manifest_name_paths(const Map *paths) {
    Text text = {0};
    for (size_t i = 0; i < paths->count && i < PATHS_NAMED; i++) {
        const char *path = paths->items[i].key;
        text_format(&text, "%s%s", i ? ", " : "", path + (strncmp(path, "//", 2) ? 0 : 2));
    }
    if (paths->count > PATHS_NAMED)
        text_format(&text, " and %zu more", paths->count - PATHS_NAMED);
    return text.bytes;
}
