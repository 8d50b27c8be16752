/* The running totals of a match, from A's side. Games must be added in index order. */
#pragma once

#include "bench/stats/estimate.h"
#include "bench/stats/histogram.h"
#include "engine/referee/referee.h"

/* Results up to POINTS_MAX have a cell each, on which intervals and tests are built. A game that
 * gives more goes by sums instead. */
enum { POINTS_MAX = 3, SCORE_CELLS = 5, RECENT_GAMES = 32 };

typedef enum {
    METRIC_SCORE,
    METRIC_POINTS,   /* a game */
    METRIC_ADJUSTED, /* points a game, less luck */
} Metric;

/* Sums over pairs of a continuous quantity, each pair giving the mean of its two games. */
typedef struct {
    double sum, squares;
} Sums;

typedef struct {
    uint64_t games;
    uint64_t moves;
    uint64_t digest;                          /* of every game, in order */
    uint64_t outcomes[2][2 * POINTS_MAX + 1]; /* by A's side, then points + POINTS_MAX */
    uint64_t beyond[2]; /* by the winner's Role: larger results, which are also in the end cells */
    int64_t excess;     /* the points that those cells leave out */
    int largest;        /* of those results, either way */
    uint16_t largest_stake;
    bool ignored_stakes[2]; /* by Role */
    uint64_t endings[ENDINGS];
    uint64_t disputed;          /* games in which a player's own count names another winner */
    uint64_t disputed_for[2];   /* by the Role that such a count favours */
    uint64_t unconfirmed;       /* and those in which the loser would not give its count */
    uint64_t bad_pvs[2];        /* by Role: moves that came with an unsound principal variation */
    uint64_t time_losses[2];    /* by Role */
    uint64_t forfeits[2];       /* by Role; these games are among the outcomes */
    uint64_t forfeit_streak[2]; /* how many of the latest games each has forfeited */
    Histogram lengths;
    uint32_t longest;

    uint64_t score_pairs[SCORE_CELLS];        /* LL, LD, LW or DD, DW, WW */
    uint64_t point_pairs[4 * POINTS_MAX + 1]; /* by the pair's points + 2 POINTS_MAX */
    Sums points, luck, adjusted;              /* adjusted is points less luck */
    Rounds rounds;                            /* by Metric */
    uint64_t first_pair;                      /* its hash */
    bool pairs_differ;
    uint64_t mirrored; /* pairs that were one game, played from both seats */

    int last_points; /* of the latest game, which may be waiting for the rest of its pair */
    double last_luck;
    uint64_t recent[RECENT_GAMES]; /* the latest games' hashes, at index % RECENT_GAMES */
    LargeResults large;
} Tally;

/* `luck` is A's, in points; 0 where it is not measured. */
void tally_add(Tally *tally, const GameResult *result, double luck);

typedef struct {
    uint64_t wins, draws, losses;
} Scoreline;

static inline void scoreline_add(Scoreline *sum, Scoreline record) {
    sum->wins += record.wins;
    sum->draws += record.draws;
    sum->losses += record.losses;
}

static inline uint64_t scoreline_games(Scoreline record) {
    return record.wins + record.draws + record.losses;
}

/* NAN for no games. */
static inline double scoreline_score(Scoreline record) {
    return ((double)record.wins + (double)record.draws / 2) / (double)scoreline_games(record);
}

enum { BOTH_SIDES = -1 };

/* A's games as side 0, as side 1, or as BOTH_SIDES. */
Scoreline tally_record(const Tally *tally, int side);

/* The games in which A won exactly `points`, forfeits included. */
uint64_t tally_games_at(const Tally *tally, int points);
int64_t tally_total_points(const Tally *tally);

static inline uint64_t tally_forfeits(const Tally *tally) {
    return tally->forfeits[ROLE_A] + tally->forfeits[ROLE_B];
}

static inline uint64_t tally_pairs(const Tally *tally) {
    return tally->games / 2;
}

/* The players never chose differently. */
static inline bool tally_is_mirrored(const Tally *tally) {
    return tally->mirrored > 0 && tally->mirrored == tally_pairs(tally);
}

/* Neither player finished a game, and both are to blame. */
static inline bool tally_both_forfeit(const Tally *tally) {
    return tally_forfeits(tally) == tally->games && tally->forfeits[ROLE_A] > 0 &&
           tally->forfeits[ROLE_B] > 0;
}

/* Every pair was the same two games, so together they are a single sample. */
static inline bool tally_repeats_one_pair(const Tally *tally) {
    return tally_pairs(tally) >= 2 && !tally->pairs_differ;
}

/* The square of how far from the mean a result might plausibly lie, though none has yet: a whole
 * win, or the largest result so far if that is beyond the cells. */
double tally_surprise(const Tally *tally, Metric metric);

/* How alike the pairs on one line of the book are, and so how many pairs it takes to say as much as
 * an independent one (bench/stats/estimate.h). The samples and estimates below allow for that. */
double tally_correlation(const Tally *tally, Metric metric);
double tally_inflation(const Tally *tally, Metric metric);

Sample tally_score_sample(const Tally *tally);

/* Cells from -most_points to +most_points a game, which must be no more than POINTS_MAX. */
Sample tally_points_sample(const Tally *tally, int most_points);
Moments tally_moments(const Tally *tally, Metric metric, Sums sums);

/* Values count every game; intervals come from the whole pairs. */
Estimate tally_score(const Tally *tally);
Estimate tally_points(const Tally *tally, int most_points);

/* Of the whole pairs. */
Estimate tally_normalized_elo(const Tally *tally);

/* The mean a game of `tally->luck` or `tally->adjusted`, over the whole pairs. */
Estimate tally_mean(const Tally *tally, Sums sums);

/* ---- As JSON ---- */

/* As the members `key`, STEM_low and STEM_high of `object`. */
void estimate_put(json_t *object, const char *key, const char *stem, Estimate estimate);
Estimate estimate_at(const json_t *object, const char *key, const char *stem);

/* As wins, draws and losses. Returns `object`. */
json_t *scoreline_put(json_t *object, Scoreline record);

/* A tally as it is stored, apart from the totals that have columns of their own. */
json_t *tally_to_json(const void *member);
void tally_from_json(void *member, const json_t *json);

/* [[smallest value of a bucket, count], ...], without the empty buckets. */
json_t *histogram_to_json(const void *member);
void histogram_from_json(void *member, const json_t *json);
