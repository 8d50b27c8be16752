/* Each player has one strength. In the Bradley-Terry model a game's expected score is the logistic
 * function of the difference; in the linear one the expected points are the difference itself. */
#pragma once

#include "base/vector.h"
#include "bench/stats/cholesky.h"
#include "bench/stats/estimate.h"

/* What two players did to each other. */
typedef struct {
    size_t a, b;
    double games;
    double score;                   /* a's mean */
    double effective_size;          /* how many independent games they are worth */
    double points, points_variance; /* a's mean, and the variance of that */
} Encounter;

typedef struct {
    size_t players;
    bool in_points;  /* so the ratings are points a game, and not Elo */
    double *elo;     /* against the anchor of the player's group */
    double *pull;    /* about how far the extra drawn games have moved each of those */
    size_t *anchors; /* for each player; those that no chain of games links have different ones */

    /* For ratings_error. */
    Cholesky *information;
    VECTOR(Encounter) encounters;
    double *spreads; /* the variance of the points that each of those gave */
} Ratings;

/* `anchor` is rated 0, and so is the first player of any group without it. For Elo each encounter
 * counts one extra drawn game, which keeps a rating finite when its player won everything. */
Ratings ratings_fit(size_t players, const Encounter *encounters, size_t count, size_t anchor,
                    bool in_points);
void ratings_free(Ratings *ratings);

/* The standard error of the difference between two players of one group. It takes about as
 * long as one pass over the encounters. */
double ratings_error(const Ratings *ratings, size_t a, size_t b);

/* That difference, with an interval that also allows for the pull. */
Estimate ratings_difference(const Ratings *ratings, size_t a, size_t b);
