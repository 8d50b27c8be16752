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

/* The games of a file, all between the same two players. */
typedef struct RecordedGames {
    Rules rules;
    char *names[2];     /* by Role */
    uint64_t points[2]; /* the score after the last game */
    Transcript *games;
    size_t count, capacity;
    Text warnings; /* about what was left out, one a line */
} RecordedGames;

/* `game_spec` may be NULL. The games need freeing whether or not this succeeds. */
bool recorded_games_read(const char *path, const char *game_spec, RecordedGames *games,
                         Error *error);
void recorded_games_free(RecordedGames *games);

/* `games` must outlive the source. */
GameSource game_source_of_file(const RecordedGames *games, uint64_t most);
