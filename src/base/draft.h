/* A file that is written beside the one that it will replace, and is never left lying there. While
 * it exists, a signal that would end the process is held back and makes writes to it fail. */
#pragma once

#include <signal.h>
#include <stdio.h>

typedef struct {
    char *path;
    int descriptor;
    sigset_t held;
} Draft;

/* The stream, to be closed before draft_end; or NULL, with errno. `draft` must not move. */
FILE *draft_begin(Draft *draft, const char *path);

/* Follows every draft_begin. Removes the file, unless it has been renamed, and lets a waiting
 * signal through. */
void draft_end(Draft *draft);
