/* The database, and the runs and games in it. Only this folder speaks SQL; docs/database.md
 * describes the schema, which is a public format. A Store is for one thread at a time. */
#pragma once

#include "bench/run/block.h"
#include "bench/run/event.h"
#include "bench/run/run.h"
#include "bench/stats/histogram.h"

typedef struct Store Store;

typedef enum {
    STORE_READ,   /* it must exist */
    STORE_UPDATE, /* it must exist */
    STORE_CREATE, /* it is made, with its folder, if it does not */
} StoreMode;

/* NULL on failure. A file that is not an arena database, or is a newer arena's, is not touched.
 * `sink`, which may be NULL, is warned of whatever is skipped. */
Store *store_open(const char *path, StoreMode mode, const Sink *sink, Error *error);
void store_close(Store *store); /* accepts NULL */
CLEANUP_POINTER(Store, store_close);

/* ---- Writing a run ---- */

/* Adds the run if it is new, which sets its id, or else updates its row. */
bool store_save_run(Store *store, Run *run, Error *error);

/* Saves the run and claims it for this process, which fails if another is playing it. For a run
 * that has games, fills the new counter `distinct` with them. */
bool store_begin_run(Store *store, Run *run, Distinct *distinct, Error *error);
void store_release_run(Store *store, int64_t id);

/* Whether some other process holds that claim. It ends with the process, however that ends. */
bool store_run_is_live(Store *store, int64_t id);

/* These claims last until the store is closed, and fail if another process is playing it. */
bool store_claim_suite(Store *store, int64_t id, Error *error);
bool store_claim_tuning(Store *store, int64_t id, Error *error);

typedef struct {
    const Block *blocks; /* a list: the games since the last commit */
    bool with_moves;
    const Distinct *distinct; /* kept for resuming until the run is done; may be NULL */
} Batch;

/* Stores the games and the run's totals, which include them, in one transaction. */
bool store_commit(Store *store, const Run *run, const Batch *batch, Error *error);

/* Games that had finished when a run stopped, though an earlier one had not. They are no part of it
 * until it is resumed. The first saves the run too, and replaces those that were kept. */
bool store_save_early_games(Store *store, Run *run, const Block *blocks, Error *error);
bool store_load_early_games(Store *store, const Run *run, Block **blocks, Error *error);

/* ---- Reading ---- */

/* For a run that the user named. NULL, with an error, if it is missing or damaged. */
Run *store_load_run(Store *store, int64_t id, Error *error);

/* For one run among many. `*run` is NULL if it is to be skipped: it is damaged, which draws one
 * warning however often it is tried, or has been deleted. Fails only if the database does. */
bool store_try_run(Store *store, int64_t id, Run **run, Error *error);

/* A run as every command prints it in JSON. NULL on failure. */
json_t *store_run_json(Store *store, const Run *run, Error *error);

/* Members that are NULL, 0 or false do not narrow. */
typedef struct {
    const char *game;   /* in standard spelling */
    bool exact_game;    /* otherwise a bare name stands for the game with any options */
    const char *player; /* a name or a spec, on either side */
    const char *label;
    bool with_reused;  /* the label is also that of any suite that reused the run */
    int64_t suite;     /* that played it or reused it */
    const char *since; /* a UTC date or time, in the form of Origin.started_at or a prefix of it */
    bool unfinished;
    int64_t latest; /* only so many of the newest */
} RunFilter;

typedef VECTOR(int64_t) RunIds;

/* Oldest first. */
bool store_find_runs(Store *store, const RunFilter *filter, RunIds *found, Error *error);

/* An object from each player's name, in order of first appearance, to the array of the games that
 * it has been entered in. NULL on failure. */
json_t *store_load_players(Store *store, Error *error);

typedef enum { GAMES_ALL, GAMES_WON, GAMES_DRAWN, GAMES_LOST, GAMES_FORFEITED } GameKind;

typedef struct {
    int64_t run;
    GameKind kind;      /* for A; a forfeit by either */
    uint64_t first;     /* the lowest index */
    bool longest_first; /* instead of index order */
    uint64_t limit;     /* 0 for none */
} GameFilter;

/* The game lasts until the call returns. Returning false, with an error, ends the walk. */
typedef bool GameVisitor(void *context, const StoredGame *game, Error *error);

/* A run that kept only a summary has no games to visit. */
bool store_each_game(Store *store, const GameFilter *filter, GameVisitor *visit, void *context,
                     Error *error);

/* A run's forfeits by one player for one cause. */
typedef struct {
    uint64_t count;
    Forfeit example; /* the first */
} ForfeitGroup;

enum { FORFEIT_GROUPS_MAX = 2 * (CAUSE_NAME_CHANGED + 1) };

typedef struct {
    ForfeitGroup groups[FORFEIT_GROUPS_MAX];
    size_t count;
} ForfeitSummary;

bool store_summarise_forfeits(Store *store, int64_t run, ForfeitSummary *summary, Error *error);
