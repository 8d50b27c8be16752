/* One game's cross-table and ratings, from any number of its runs.
 *
 * A player is a name and an identity, so two versions are never taken for one. Runs of the same two
 * players are pooled (bench/run/pooling.h).
 * Runs that failed, and a player against itself, are left out. */
#pragma once

#include "bench/run/pooling.h"

/* The games that a player lost by one cause, and the first of them. */
typedef struct {
    uint64_t count;
    int64_t run;
    uint64_t game;
} FaultCount;

/* A player as it was at some time. Two runs are of one version if no path that both their manifests
 * name differs; a player that could not be watched is the same only within a suite. */
typedef struct {
    char *name, *spec;
    char *title;   /* its name, and "(v2)" or the like if that has had several versions */
    char *changes; /* the files in which it differs from the one before, or NULL */
    uint64_t identity;
    size_t index;                             /* among all the game's */
    size_t earlier, later;                    /* versions of its name */
    FaultCount faults[CAUSE_OUT_OF_TIME + 1]; /* by Cause, once ranking_count_faults has them */
} Version;

typedef struct {
    const Version *version;
    size_t index; /* in the pool */
    Scoreline record;
    size_t opponents;

    TimeSum time;          /* of its timed moves */
    Estimate elo;          /* against its group's anchor, who has no interval */
    int64_t points;        /* as they were won */
    Estimate rated_points; /* a game, against that anchor; if the game has points */
    uint64_t faults[2];    /* games that it lost, and won, by a forfeit or on time */
    uint64_t disputed;     /* games */
    /* How far it is ahead of the next player, in what `for_points` says. The interval reaches 0
     * unless it is clearly ahead, and is NAN for the last of a group. */
    Estimate lead;
    double expected_score; /* by the ratings, if it met all of its group equally often */
    bool is_anchor;
    size_t group; /* from 0; players that no chain of games links are in different groups */
    size_t rank;  /* shared by all who are not clearly worse than another that holds it */
    bool tied;    /* the games do not separate it from a neighbour */
} Standing;

/* `Standings standings = {0}`  is empty and ready. */
typedef struct {
    char *game;                  /* from the first run on */
    VECTOR(Standing) players;    /* after standings_rate: by group, the best first */
    bool has_points, for_points; /* points count beside the games won, or in their place */
    bool balanced; /* all met one another equally often, so that their scores can be compared */
    Map versions;  /* of Version, oldest first, be it rated or not */
    Map manifests, identities; /* for telling those apart */
    Timing timing; /* the generator's, in the runs since the CPU or arena's version last changed */
    Origin timed_by;
    Pool pool;
} Standings;

/* It lasts as long as the standings. */
Version *standings_version(Standings *standings, const Run *run, Role role);

/* Of a run that is not rated, it takes only the versions and the timing. */
void standings_add(Standings *standings, const Run *run, bool is_rated);

/* Once, after the last run. The anchor is `random` where it plays, and else the first player. */
void standings_rate(Standings *standings);
void standings_free(Standings *standings);

/* After standings_rate: the pooled result of `a` against `b`, from a's side. */
Pairing standings_pairing(const Standings *standings, const Standing *a, const Standing *b);

/* The rating that the players are ranked by. */
static inline Estimate standings_rating(const Standings *standings, const Standing *player) {
    return standings->for_points ? player->rated_points : player->elo;
}

/* Nanoseconds; NAN if none was timed. */
static inline double standing_move_time(const Standing *player) {
    return player->time.count ? fmax(0, player->time.nanoseconds / (double)player->time.count)
                              : NAN;
}

/* Its score in the games that nobody lost by a fault. */
double standing_sound_score(const Standing *player);

/* The latest version of that name, or an empty one; and the latest that is ranked, or NULL. */
const Version *standings_find_version(const Standings *standings, const char *name);
const Standing *standings_find_name(const Standings *standings, const char *name);
