/* Stored games in a game's own file format, which is one of its accessories. */
#pragma once

#include "base/output.h"
#include "bench/runner/replay.h"
#include "engine/game/accessories.h"

/* A file, and what it holds so far of the run that is being written. */
typedef struct {
    FILE *out;
    uint64_t games;
    uint64_t points[2]; /* won, by Role */
} RecordFile;

struct RecordFormat {
    const char *name; /* for --format, and the extension of its files */
    FileKind file;
    bool one_run; /* a file cannot hold the games of several runs */
    /* Optional: whether a file holds only one game of this run. */
    bool (*one_game)(const Run *run);
    /* Optional: fails for a run of its game that it cannot hold. */
    bool (*accepts)(const Run *run, Error *error);
    /* Optional: what stands before a run's games in a file. */
    void (*write_heading)(const Run *run, FILE *out);
    /* `replay` has the run, its rules and the moves of `game`. */
    void (*write_game)(const RecordFile *file, const Replay *replay, const StoredGame *game);
};

/* The registered formats, and then NULL. */
const RecordFormat *records_format_at(size_t index);

/* Fails for a run that the format cannot hold. */
bool records_accept(const RecordFormat *format, const Run *run, Error *error);

/* Writes the games of `run` that `filter` picks to `out`; or if there is a `folder`, which ends
 * with a slash, each to a file of its own there, named RUN-GAME.EXTENSION. */
bool records_write(Store *store, const RecordFormat *format, const Run *run,
                   const GameFilter *filter, FILE *out, const char *folder, Error *error);
