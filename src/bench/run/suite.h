/* A suite is a list of Plans that were made together. A gate is a suite whose runs are checks.
 *
 * A class has very many, so they borrow their strings from the few plans that the suite keeps, and
 * an entry has its Run, which is large, only from store_open_entry to suite_close_entry. */
#pragma once

#include "bench/run/run.h"

enum { SUITE_RUNS_MAX = 50000 };

typedef enum { SUITE_MATCHES, SUITE_GATE } SuiteKind;

typedef struct {
    char *name;         /* of its section, or of its check */
    Plan plan;          /* of a stored suite's matches, only the game and the names are known */
    size_t series;      /* the same for all the pairings of one section in one game */
    bool same_openings; /* they all have one seed */
    Run *run;           /* or NULL */
    int64_t run_id;     /* 0 until stored */
    uint64_t played;    /* games, */
    double score;       /* and A's score in them, when it was last closed */
    RunStatus status;
    bool reused;  /* it was played before this suite */
    size_t swiss; /* from 1; or 0 if it is in none */
    int round;
} SuiteEntry;

/* The players of a [swiss] section in one game, whose entries are added a round at a time. */
typedef struct {
    Plan plan; /* but for the players and the seed; in a stored suite, empty until swiss_restore */
    VECTOR(PlayerPlan) members;
    uint64_t seed;
    int round, rounds_left; /* the latest that has been paired, and how many are to follow */
} Swiss;

/* A player that plays no more of a game, and whose results in it are left out. */
typedef struct {
    char *game;
    char *player;
    char *reason;
} Withdrawal;

typedef struct {
    int64_t id; /* 0 until stored */
    char uuid[UUID_SIZE];
    SuiteKind kind;
    char *path; /* of its file, or NULL */
    Origin origin;
    VECTOR(SuiteEntry) entries;
    VECTOR(Plan) kept;
    VECTOR(Swiss) swisses;
    VECTOR(Withdrawal) withdrawals;
    bool reuses;        /* its later rounds take what they can from the database */
    bool is_sequential; /* each run is played alone, and by new programs */
    bool keeps_runs;    /* its entries are never closed, as a gate's are not */
} Suite;

NEVER_NULL Suite *suite_new(SuiteKind kind, const char *path);
void suite_free(Suite *suite); /* accepts NULL */
CLEANUP_POINTER(Suite, suite_free);

/* A copy that lasts as long as the suite, and is not to be freed. */
Plan suite_keep(Suite *suite, const Plan *plan);

/* The entry's plan must borrow only from those. */
NEVER_NULL SuiteEntry *suite_add(Suite *suite, const char *name, SuiteEntry entry);

/* Likewise for the player, who is added unless it is there. */
void suite_join_swiss(Swiss *swiss, const PlayerPlan *player);

/* Its entries, and about how many the rounds that are yet to be paired will add. */
size_t suite_expected_count(const Suite *suite);

/* A seed for the plan alone, from its section's, which it must have. */
uint64_t suite_own_seed(const Plan *plan);

/* Notes how the entry's run stands, and frees it unless it is kept. Accepts one without a run. */
void suite_close_entry(const Suite *suite, SuiteEntry *entry);

static inline const char *suite_entry_player(const SuiteEntry *entry, Role role) {
    return player_plan_name(&entry->plan.players[role]);
}

/* Whether it is stored as needing no more games. */
static inline bool suite_entry_is_over(const SuiteEntry *entry) {
    return entry->status == RUN_DONE || entry->status == RUN_WITHDRAWN;
}

/* Only a player's first reason is kept. */
void suite_withdraw(Suite *suite, const char *game, const char *player, const char *reason);

/* NULL if there is none. */
const Withdrawal *suite_find_withdrawal(const Suite *suite, const char *game, const char *player);

/* The withdrawal of either of the entry's players, or NULL. */
const Withdrawal *suite_withdrawal_of(const Suite *suite, const SuiteEntry *entry);

/* As stored: "suite" or "gate". */
extern const char *const suite_kind_names[2];
