/* A suite is a list of runs that were planned together. A gate is a suite whose runs are checks.
 *
 * A Run is large and a class has many, so an entry of `arena run` only points to its players and to
 * settings that it shares with others. It has its Run from store_open_entry to suite_close_entry.
 * An entry made by suite_add, as all of a gate's are, has its Run throughout. */
#pragma once

#include "bench/run/run.h"

enum { SUITE_RUNS_MAX = 50000 };

typedef enum { SUITE_MATCHES, SUITE_GATE } SuiteKind;

/* A player in one game. Of a stored suite's only the game and the name are known. */
typedef struct {
    char *game;
    PlayerPlan player;
    uint64_t fingerprint;
} Contender;

/* What the pairings of one section share in one game. */
typedef struct {
    Run *model;         /* planned, and the same as theirs but for the players and the seed */
    bool seed_fixed;    /* the user chose the seed, so no run with another can stand in */
    bool same_openings; /* all have one seed */
} Heat;

/* The players of a [swiss] section in one game, whose entries are added a round at a time. */
typedef struct {
    const Heat *heat; /* in a stored suite, NULL until swiss_restore */
    const Contender **members;
    size_t count, capacity;
    uint64_t seed;
    int round, rounds_left; /* the latest that has been paired, and how many are to follow */
} Field;

typedef struct {
    char *name;                     /* of its section, or of its check */
    Run *run;                       /* or NULL */
    const Contender *contenders[2]; /* by Role */
    const Heat *heat;               /* NULL unless this process planned it with suite_plan_entry */
    uint64_t seed;
    uint64_t games;  /* the most that it may take */
    int64_t run_id;  /* 0 until stored */
    uint64_t played; /* games, */
    double score;    /* and A's score in them, when it was last closed */
    size_t field;    /* from 1; or 0 if it is in none */
    int round;
    RunStatus status;
    bool keeps_run;
    bool reused; /* it was played before this suite */
} SuiteEntry;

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
    SuiteEntry *entries;
    size_t count, capacity;
    Contender **contenders;
    size_t contender_count, contender_capacity;
    Heat **heats;
    size_t heat_count, heat_capacity;
    Field *fields;
    size_t field_count, field_capacity;
    bool reuses; /* its later rounds take what they can from the database */
    Withdrawal *withdrawals;
    size_t withdrawal_count, withdrawal_capacity;
} Suite;

NEVER_NULL Suite *suite_new(SuiteKind kind, const char *path);
void suite_free(Suite *suite); /* accepts NULL */
CLEANUP_POINTER(Suite, suite_free);

/* Takes over `run`, and keeps it. */
NEVER_NULL SuiteEntry *suite_add(Suite *suite, const char *name, Run *run);

/* For entries without a Run. The heat's model is taken over, and all else is copied. */
NEVER_NULL const Contender *suite_add_contender(Suite *suite, const char *game,
                                                const PlayerPlan *player, uint64_t fingerprint);
NEVER_NULL const Heat *suite_add_heat(Suite *suite, Heat heat);
NEVER_NULL SuiteEntry *suite_plan_entry(Suite *suite, const char *name, SuiteEntry entry);

NEVER_NULL Field *suite_add_field(Suite *suite, Field field);
void suite_join_field(Field *field, const Contender *contender); /* unless it is there */

/* Its entries, and about how many the rounds that are yet to be paired will add. */
size_t suite_expected_count(const Suite *suite);

/* A seed for the entry alone, from its section's, which it must have. */
uint64_t suite_own_seed(const SuiteEntry *entry);

/* The run that an entry with a heat calls for, to be freed. */
NEVER_NULL Run *suite_make_run(const SuiteEntry *entry);

/* Notes how the entry's run stands, and frees it unless it is kept. Accepts one without a run. */
void suite_close_entry(SuiteEntry *entry);

static inline const char *suite_entry_game(const SuiteEntry *entry) {
    return entry->contenders[ROLE_A]->game;
}

static inline const char *suite_entry_player(const SuiteEntry *entry, Role role) {
    return player_plan_name(&entry->contenders[role]->player);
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
