/* A player's spec with a wildcard in it, and the files or folders that it finds. Its parts, where
 * STAR is a path component with a wildcard:
 *
 *     cmd:python3 submissions/STAR/bot.py --fast
 *     '---head---''---folders----''inner-''tail-'
 *
 * The path may be quoted as for a shell. It need not be, since the disk shows whether the words
 * before STAR are part of it. */
#pragma once

#include <glob.h>
#include <stdbool.h>

typedef struct {
    char *head;
    char *folders;
    char *inner;      /* "" if the pattern matches the files themselves */
    const char *tail; /* within the spec */
    bool is_bare;     /* the spec begins with the path */
    glob_t found;     /* what `folders` matches */
} Pattern;

/* `spec` must have a '*'. A relative path starts at `folder`. */
Pattern pattern_find(const char *folder, const char *spec);
void pattern_free(Pattern *pattern);
