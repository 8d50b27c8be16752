/* One game's cross-table and ratings, from any number of its runs.
 *
 * A player is a name and an identity, so two versions are never taken for one. Runs of the same two
 * players are pooled (bench/run/pooling.h).
 * Runs that failed, and a player against itself, are left out. */
#pragma once

#include "base/map.h"
#include "bench/run/pooling.h"

typedef struct {
    char *name;
    char *spec;
    uint64_t fingerprint; /* as from standings_identify */
    Scoreline record;
    size_t opponents;
    uint64_t forfeits;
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
    Standing *players; /* after standings_rate: by group, the best first */
    size_t player_count, player_capacity;
    bool has_points, for_points; /* points count beside the games won, or in their place */
    bool balanced; /* all met one another equally often, so that their scores can be compared */
    Map versions, identities; /* for standings_identify */
    Pool pool;                /* its players are indexes into `players` */
} Standings;

/* What tells this version of a player from others of its name. Two runs are of one version if no
 * path that both their manifests name differs; a player that could not be watched is the same only
 * within a suite. Unless `changes` is NULL, a version that is new sets it to the files in which it
 * differs from the one before, to be freed; or to NULL. */
uint64_t standings_identify(Standings *standings, const Run *run, Role role, char **changes);

void standings_add(Standings *standings, const Run *run);

/* Once, after the last run. The anchor is `random` where it plays, and else the first player. */
void standings_rate(Standings *standings);
void standings_free(Standings *standings);

/* After standings_rate: the pooled result of player `a` against player `b`, from a's side. */
Pairing standings_pairing(const Standings *standings, size_t a, size_t b);

/* The rating that the players are ranked by. */
static inline Estimate standings_rating(const Standings *standings, const Standing *player) {
    return standings->for_points ? player->rated_points : player->elo;
}

/* Its score in the games that nobody lost by a fault. */
double standing_sound_score(const Standing *player);

/* The index of the first player of that name, or else player_count. */
size_t standings_find_name(const Standings *standings, const char *name);
