#include "bench/suite/pattern.h"

#include "base/str.h"

#include <stdlib.h>
#include <string.h>

/* Reads to the first bare space after `star`, and returns that place. A quote that is never closed
 * is an apostrophe. */
static const char *read_path(const char *at, const char *star, Text *path) {
    const char *closing = NULL;
    for (; *at && (at < star || closing || *at != ' '); at++) {
        if (at == closing)
            closing = NULL;
        else if (!closing && strchr("\"'", *at) && strchr(at + 1, *at))
            closing = strchr(at + 1, *at);
        else
            text_add_char(path, *(at += at[0] == '\\' && at[1] == ' '));
    }
    return at;
}

static Pattern find_from(const char *folder, const char *spec, const char *start, bool has_kind) {
    Text path = {0};
    const char *tail = read_path(start, strchr(start, '*'), &path);
    const char *last_star = strrchr(text_string(&path), '*');
    const char *inner = last_star + strcspn(last_star, "/");
    Pattern pattern = {
        .head = str_format("%s%.*s", has_kind ? "" : "cmd:", (int)(start - spec), spec),
        .folders = str_format("%.*s", (int)(inner - path.bytes), path.bytes),
        .inner = str_copy(inner),
        .tail = tail,
        .is_bare = start == spec,
    };
    text_clear(&path);
    for (const char *at = folder; pattern.folders[0] != '/' && *at; at++)
        text_format(&path, strchr("*?[\\", *at) ? "\\%c" : "%c", *at);
    text_format(&path, "%s%s", pattern.folders[0] == '/' ? "" : "/", pattern.folders);
    glob(path.bytes, 0, NULL, &pattern.found);
    text_free(&path);
    return pattern;
}

static bool quotes_star(const char *start, const char *star) {
    const char *closing = strchr("\"'", *start) ? strchr(start + 1, *start) : NULL;
    return closing && closing > star;
}

/* The longest path that finds anything is meant, or else the last word. */
Pattern pattern_find(const char *folder, const char *spec) {
    const char *star = strchr(spec, '*');
    const char *colon = memchr(spec, ':', (size_t)(star - spec));
    for (const char *start = colon ? colon + 1 : spec;;) {
        Pattern pattern = find_from(folder, spec, start, colon != NULL);
        const char *space = memchr(start, ' ', (size_t)(star - start));
        if (pattern.found.gl_pathc > 0 || !space || quotes_star(start, star))
            return pattern;
        pattern_free(&pattern);
        start = space + strspn(space, " ");
    }
}

void pattern_free(Pattern *pattern) {
    globfree(&pattern->found);
    free(pattern->head);
    free(pattern->folders);
    free(pattern->inner);
}
