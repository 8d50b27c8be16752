/* One game's cross-table and ratings, from any number of its runs.
 *
 * A player is a name and an identity, so two versions are never taken for one. Runs of the same two
 * players are pooled, but the same games count once: of runs with one seed only the longest counts,
 * of runs with one digest only one, and runs from one book are no surer than a single run that went
 * round it as often.
 * Runs that failed, and a player against itself, are left out. */
#pragma once

#include "bench/match/run.h"

typedef struct {
    char *name;
    char *spec;
    uint64_t fingerprint; /* as from run_player_identity */
    Scoreline record;
    size_t opponents;
    uint64_t forfeits;
    TimeSum time; /* of its timed moves */
    Estimate elo; /* against its group's anchor, who has no interval */
    bool is_anchor;
    size_t group; /* from 0; players that no chain of games links are in different groups */
    size_t rank;  /* shared by all who are not clearly worse than the first to hold it */
    bool tied;    /* the games do not separate it from a neighbour */
} Standing;

/* One run's part in the table. */
typedef struct {
    int64_t run;
    size_t players[2]; /* by Role: indexes into Standings.players */
    uint64_t seed, conditions, digest;
    Scoreline record;          /* A's */
    double pairs[SCORE_CELLS]; /* likewise */
    uint64_t book_lines;
    bool shuffled;
    double correlation; /* of pairs on one line */
    double sharing;     /* how many matches of its players have its seed */
    bool one_pair;      /* repeated throughout */
    uint64_t forfeits[2];
    TimeSum times[2];
} Contribution;

typedef struct {
    size_t players[2]; /* the first is "it" below */
    uint64_t games;    /* 0 if they did not meet */
    Scoreline record;
    Estimate score;
    int leader;    /* +1 if the games show that it is the stronger, -1 the weaker, and else 0 */
    double weight; /* the games, less what a replayed book takes off */
    double effective_size; /* for the ratings */
} Pairing;

/* `Standings standings = {0}`  is empty and ready. */
typedef struct {
    Standing *players; /* after standings_rate: by group, the best first */
    size_t player_count, player_capacity;
    Contribution *runs; /* after standings_rate: those that count, in order of id */
    size_t run_count, run_capacity;
    Pairing *pairings; /* for standings_pairing */
    size_t pairing_count;
} Standings;

void standings_add(Standings *standings, const Run *run);

/* Once, after the last run. The anchor is `random` where it plays, and else the first player. */
void standings_rate(Standings *standings);
void standings_free(Standings *standings);

/* After standings_rate: the pooled result of player `a` against player `b`, from a's side. */
Pairing standings_pairing(const Standings *standings, size_t a, size_t b);
