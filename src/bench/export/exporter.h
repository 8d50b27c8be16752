/* Stored runs and games, for other programs. */
#pragma once

#include "base/output.h"
#include "bench/runner/replay.h"
#include "engine/game/accessories.h"

/* ---- A game as JSON ---- */

/* Always the same members in the same order, null where they do not apply. */
json_t *game_json(int64_t run, const StoredGame *game);

/* "win", "draw" or "loss" */
const char *game_result_name(int points);

/* ---- A game's own file format, which is one of its accessories ---- */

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

/* ---- arena export ---- */

typedef struct {
    RunIds runs;
    bool is_json;                /* JSON Lines, and not CSV */
    const RecordFormat *records; /* or NULL: in place of either, */
    const char *folder;          /* and, ending with a slash, where to put a file a game; or NULL */
    enum { EXPORT_RUNS, EXPORT_GAMES, EXPORT_MOVES } rows;
    const Runner *runner; /* for the moves of a user's own game */
    uint64_t limit;       /* the most games of each run; 0 for all */
} Export;

/* Nothing is written unless every run can be. `path` is as for output_write, and is not used if the
 * export has a folder, where each game is named RUN-GAME.EXTENSION. */
bool export_write(Store *store, const Export *export, const char *path, Error *error);
