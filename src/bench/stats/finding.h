/* Who is stronger: the one rule, for a match, a pairing of a table, and a page alike.
 *
 * It goes by the games won and, where a win can be worth more than 1 or luck is measured, by the
 * points as well; in a game that is played for points, by those alone. See docs/statistics.md. */
#pragma once

#include "bench/stats/tally.h"

/* What games say of two players, from A's side. */
typedef struct {
    bool by_wins, by_points; /* which measures count */
    bool adjusted;           /* `points` have the luck taken out */
    Scoreline record;
    Sample pairs;
    Estimate score, points;
    bool one_pair;        /* repeated throughout */
    bool both_forfeit;    /* as tally_both_forfeit */
    uint64_t faults[2];   /* by Role: games lost by a forfeit or on time */
    uint64_t late;        /* those of both that were lost on time */
    int fault_points;     /* the most that one of those cost */
    uint64_t disputed[2]; /* by the Role that a player's own count favours */
    size_t other_games;   /* in which they are compared too, and which share the 5% */
} Evidence;

Evidence evidence_of(const Tally *tally, int most_points, bool for_points, bool adjusted);

/* A's score in the games that nobody lost by a fault; NAN if there are none. */
double evidence_sound_score(const Evidence *evidence);

typedef enum {
    FOUND_STRONGER,
    FOUND_LEVEL,
    FOUND_NEARLY, /* an interval leaves out an even match, but not surely enough */
    FOUND_SPLIT,  /* the games won favour one, and the points the other */
    FOUND_TOO_FEW,
    FOUND_ONE_PAIR,
    FOUND_DISPUTED, /* the disputed games could change it */
    FOUND_NOTHING,  /* both forfeited throughout */
} FindingKind;

/* Each lead is +1 for A, -1 for B, or 0. */
typedef struct {
    FindingKind kind;
    int lead, lead_in_wins, lead_in_points;
    bool made_by_faults; /* without the games that were lost by a fault, the lead is another */
} Finding;

Finding finding_of(const Evidence *evidence);

/* The lead that two measures give together: none if they contradict each other. */
static inline int finding_combine(int in_wins, int in_points) {
    return (in_wins + in_points > 0) - (in_wins + in_points < 0);
}

/* Adds the finding as a sentence with no full stop. `names` are by Role. */
void finding_write(const Evidence *evidence, const char *const names[2], Text *text);
