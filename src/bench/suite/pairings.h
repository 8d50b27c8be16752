/* The players and the matches that one section of a suite file calls for. */
#pragma once

#include "bench/run/suite.h"
#include "bench/runner/runner.h"
#include "bench/suite/suite_file.h"

enum { ROSTER_MAX = 1024 }; /* a thousand entrants, and their yardsticks */

typedef struct {
    PlayerPlan player;
    int line;        /* where its spec is written */
    bool by_pattern; /* if it is broken, that is not the file's fault */
    bool *fits;      /* for its user: whether it can play each game */
} Member;

typedef VECTOR(Member) Roster;

/* Adds whoever `item` stands for: a name that the file defines, a pattern of files, or a spec. */
bool roster_add(Roster *roster, const SuiteFile *file, Item item, Error *error);
void roster_free(Roster *roster);

static inline const char *member_name(const Member *member) {
    return player_plan_name(&member->player);
}

typedef struct Pairings {
    const Runner *runner;
    const SuiteFile *file;
    const Section *section;
    const Plan *settings; /* copied for each match */
    Suite *suite;
    /* Gets each match in turn, with its game and players filled in, and may change its other
     * settings. `name` is the section's, made unique among its matches. */
    bool (*visit)(const struct Pairings *pairings, const char *name, const Rules *rules, Plan *plan,
                  Error *error);
    void *context;

    /* The rest start zeroed. */
    List games;
    Rules *rules;    /* for each game */
    Roster sides[2]; /* by Role; some kinds have only the first */
    size_t visited;
} Pairings;

/* A [swiss] section has no matches yet, so each of its players is shown against the next. A player
 * that cannot play one of several games sits that one out; one that a pattern found and that cannot
 * play at all is withdrawn from the suite. Errors get their file and line. */
bool pairings_visit(Pairings pairings, Error *error);
