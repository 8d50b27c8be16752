/* Runs a user's build command. Like a player it goes through the spawner, so it has no terminal
 * and nothing that it starts outlives it. */
#pragma once

#include "process/spawner.h"

typedef enum {
    BUILD_DONE,
    BUILD_FAILED,     /* the command did; `error` says how, and quotes the end of its output */
    BUILD_UNFINISHED, /* by Ctrl-C, or through no fault of its own */
} BuildEnd;

/* Runs the launch's command to its end, or for `seconds`. Its output, or at least the last
 * megabyte, is saved as `log`. `error` does not name the folder, since a student may read it. */
BuildEnd build_run(const Spawner *spawner, Launch launch, double seconds, const char *log,
                   Error *error);
