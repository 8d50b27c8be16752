/* The players that a suite file means by a word: a name that it defines, a pattern of files, or
 * just a spec. */
#pragma once

#include "bench/suite/suite_file.h"

enum { ROSTER_MAX = 1024 }; /* a thousand entrants, and their yardsticks */

typedef struct {
    PlayerPlan player;
    int line;        /* where its spec is written */
    bool by_pattern; /* if it is broken, that is not the file's fault */
    bool *fits;      /* for its user: whether it can play each game */
} Member;

typedef VECTOR(Member) Roster;

/* Refuses a name that the file defines twice. */
bool roster_check_names(const SuiteFile *file, Error *error);

/* Adds whoever `item` stands for. */
bool roster_add(Roster *roster, const SuiteFile *file, Item item, Error *error);
void roster_free(Roster *roster);

static inline const char *member_name(const Member *member) {
    return player_plan_name(&member->player);
}
