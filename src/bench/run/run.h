/* A run is one match, as planned and as played so far: a row of the `runs` table. */
#pragma once

#include "bench/plan/plan.h"
#include "bench/run/block.h"
#include "bench/run/origin.h"
#include "bench/stats/finding.h"
#include "bench/stats/histogram.h"
#include "bench/stats/sequential_test.h"

typedef enum {
    RUN_PLANNED,
    RUN_RUNNING, /* or killed; see store_run_is_live */
    RUN_DONE,
    RUN_INTERRUPTED,
    RUN_FAILED,
    RUN_WITHDRAWN, /* its suite went on without one of its players */
} RunStatus;

enum { TRACE_POINTS_MAX = 400, FORFEIT_STREAK_LIMIT = 10, INFO_SUMS_MAX = 32 };

/* The match after `games` games. The bounds may be NAN, and so is `ratio` without a test. */
typedef struct {
    uint64_t games;
    float score, low, high;
    float ratio;
} TracePoint;

typedef struct {
    int64_t id; /* 0 until stored */
    char uuid[UUID_SIZE];
    char signature[UUID_SIZE]; /* see bench/run/trust.h; may be empty */
    int64_t suite_id;          /* 0 for none */
    Plan plan;
    char *manifests[2]; /* by Role: see bench/run/manifest.h; or NULL */

    Origin origin;

    RunStatus status;
    char *failure; /* why it failed, or NULL */
    Role culprit;  /* whose fault that was */

    bool outlasts_forfeits; /* its players are known to be sound elsewhere; not stored */
    int threads;
    double seconds; /* spent playing */
    Tally tally;
    uint64_t distinct_games; /* an estimate if above DISTINCT_EXACT */
    TestState test;
    Slowdown slowdown; /* if the test has a speed_margin */
    json_t *info[2];   /* by Role: the sums of the numbers in its replies' info; or NULL */
    Timing timing;
    TracePoint trace[TRACE_POINTS_MAX]; /* at about every 8% more games */
    size_t trace_count;
} Run;

/* With no games, and a copy of `plan`, which must be settled. */
NEVER_NULL Run *run_new(const Plan *plan);
void run_free(Run *run); /* accepts NULL */
CLEANUP_POINTER(Run, run_free);

/* Shares `book`, which may be NULL or the spec's own. Whoever loads a run must call this last, with
 * its book, because a book's length limits what the games can show. */
void run_set_book(Run *run, Book *book);

/* Takes in the next game, and updates the test and the trace. */
void run_add_game(Run *run, const GameResult *result, double luck);

/* The same for a block, and stops a run that is complete or cannot go on. The games after that are
 * cut off the block. `error` is set if it fails. */
void run_add_block(Run *run, Block *block, Distinct *distinct, Error *error);

/* Stops it with the error that has just been set. */
void run_fail(Run *run, Role culprit, Error *error);

/* The worse of its tests' verdicts. */
Verdict run_verdict(const Run *run);

/* The run as it stands, which the trace holds only now and then. */
TracePoint run_trace_point(const Run *run);

/* Whether there is no more to play: all games are in, or each test has its verdict. */
bool run_is_complete(const Run *run);

/* Whether it is stored as needing no more games. */
static inline bool run_is_over(const Run *run) {
    return run->status == RUN_DONE || run->status == RUN_WITHDRAWN;
}

/* Whether varied openings would help. Forfeited games are alike for another reason. */
static inline bool run_mostly_repeats(const Run *run) {
    return 2 * run->distinct_games + tally_forfeits(&run->tally) < run->tally.games;
}

/* The name that the user gave the player, or else its spec. */
const char *run_player_name(const Run *run, Role role);

/* The name of each Ending in its game. It loads none, so a user's own has only the usual ones. */
void run_name_endings(const Run *run, const char *names[ENDINGS]);

/* What the games say; the player that they show to be stronger, or ROLE_NONE; and that in words. */
Evidence run_evidence(const Run *run);
Role run_leader(const Run *run);
void run_write_finding(const Run *run, Text *text);

/* Whether its test says all there is to say. It does not if something stands in the way of any
 * verdict. */
bool run_test_has_last_word(const Run *run);

/* Whether the player has forfeited FORFEIT_STREAK_LIMIT games running, or both have forfeited every
 * game between them. That ends a match, unless it `outlasts_forfeits`. */
bool run_is_spoilt_by(const Run *run, Role role);

/* Whether it took a book in the file's order, and did not reach the end. */
bool run_samples_top_of_book(const Run *run);

/* What a reader must know of the result, or "": the book's limits, and doubts about who won. */
typedef struct {
    char text[512];
} Caveat;

Caveat run_caveat(const Run *run);

/* The part of its JSON that needs no database. */
json_t *run_summary_json(const Run *run);

/* Fails, saying why, for a run that has no row for each game. */
bool run_has_games(const Run *run, Error *error);

extern const char *const run_status_names[6];
