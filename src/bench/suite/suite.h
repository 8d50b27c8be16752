/* A suite is a list of runs that were planned together. A gate is a suite whose runs are checks. */
#pragma once

#include "bench/run.h"

enum { SUITE_RUNS_MAX = 20000 };

typedef enum { SUITE_MATCHES, SUITE_GATE } SuiteKind;

typedef struct {
    char *name; /* of its section, or of its check */
    Run *run;
    bool seed_fixed; /* the user chose the seed, so no other run can stand in for this one */
    bool reused;     /* it was played before this suite */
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
    Withdrawal *withdrawals;
    size_t withdrawal_count, withdrawal_capacity;
} Suite;

NEVER_NULL Suite *suite_new(SuiteKind kind, const char *path);
void suite_free(Suite *suite); /* accepts NULL */

/* Takes over `run`. */
NEVER_NULL SuiteEntry *suite_add(Suite *suite, const char *name, Run *run);

/* Only a player's first reason is kept. */
void suite_withdraw(Suite *suite, const char *game, const char *player, const char *reason);

/* The withdrawal of either of the run's players, or NULL. */
const Withdrawal *suite_withdrawal_of(const Suite *suite, const Run *run);

/* As stored: "suite" or "gate". */
extern const char *const suite_kind_names[2];
