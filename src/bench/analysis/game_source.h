/* Where the games of an analysis come from. */
#pragma once

#include "bench/runner/replay.h"

typedef struct {
    uint64_t games; /* numbered from 0 */
    /* Game i is in group i / group_size % groups. Only groups are independent of one another. */
    uint64_t group_size, groups;

    /* Each thread has a reader of its own. The first two return NULL on failure, and a transcript
     * lasts until the reader's next call. */
    void *(*open)(const void *context, Error *error);
    const Transcript *(*read)(void *reader, uint64_t index, Error *error);
    void (*close)(void *reader);
    const void *context;
} GameSource;

typedef struct {
    const char *database;
    const Replay *replay; /* open on the run */
} StoredRun;

/* The run's first games, `most` of them at the most. `run` must outlive the source. */
GameSource game_source_of_run(const StoredRun *run, uint64_t most);
