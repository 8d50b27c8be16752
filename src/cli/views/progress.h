/* What stderr shows during play: a bar on a terminal, and elsewhere a line each minute. */
#pragma once

#include "bench/run/run.h"

typedef struct {
    char title[64]; /* such as "12/780 " */
    bool shown;
    char warning[256]; /* the latest */
    double logged_at;  /* the time of the latest line, or of the start */
} Progress;

/* Runner.on_progress, for a terminal and for a file, with a Progress as its context. */
void progress_show(void *context, const Run *run);
void progress_log(void *context, const Run *run);

/* An AnalysisProgress, for a terminal or a file. `logged_at` must start as the time. */
void progress_count(void *context, uint64_t done, uint64_t games);

/* Runner.on_warning, likewise. It does not repeat itself. */
void progress_warn(void *context, const char *warning);

/* Takes the bar off the screen, so that something else can be printed. */
void progress_clear(Progress *progress);
