/* A progress bar on stderr, if that is a terminal. */
#pragma once

#include "bench/run.h"

typedef struct {
    char title[64]; /* such as "12/780 " */
    bool shown;
} Progress;

/* Runner.on_progress, with a Progress as its context. */
void progress_show(void *context, const Run *run);

/* Takes the bar off the screen, so that something else can be printed. */
void progress_clear(Progress *progress);
