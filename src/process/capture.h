/* Runs a trusted helper program (git, gnuplot, another arena) to its end. No shell is involved. */
#pragma once

#include "base/str.h"

typedef struct {
    const char *const *arguments; /* NULL-terminated; the first is looked up on PATH */
    const char *directory;        /* NULL for the current one */
    bool with_stderr;             /* capture stderr too, instead of dropping it */
} Invocation;

/* Adds the program's output to `output`. Returns its exit status, 128 + the signal that ended
 * it, or -1 with errno set if it could not be started. */
int capture_run(const Invocation *invocation, Text *output);
