/* A sequential test on a match: is A's mean result `mean1` (pass), or only `mean0` (fail)? */
#pragma once

#include "bench/stats/estimate.h"
#include "bench/stats/sprt.h"
#include "bench/stats/tally.h"

/* An earlier match with the same seed, whose result is `mean1`. */
typedef struct {
    uint64_t games; /* 0 for none */
    uint64_t digest;
    double variance; /* of its mean */
    double points_variance;
} Reference;

/* How the bounds of a test of the score are read. */
typedef enum { ELO_LOGISTIC, ELO_NORMALIZED } EloModel;

typedef struct {
    bool active;
    Metric metric;
    double mean0, mean1;
    double alpha; /* the chance of passing at mean0 */
    double beta;  /* the chance of failing at mean1 */
    Reference reference;
    bool no_forfeits; /* A's first forfeit fails the test, and B's voids it */
    EloModel model;
    double elo0, elo1; /* the normalized model has these bounds in place of the means */
    /* Unless the margin is 0, a test of the score is also one of the points a game. It fails if
     * either does, and passes when both do at once. */
    double points_mean, points_margin;
    bool same_commit; /* the players are known to be one program, so a pair that is played passes */
    double speed_margin; /* of a second test in the same games, as below; or 0 */
} SequentialTest;

typedef struct {
    double ratio;    /* the log-likelihood ratio */
    Verdict verdict; /* VERDICT_NONE: play on */
} TestState;

/* Refuses a test that could not be decided, in a game that gives up to `most_points`. */
bool test_validate(const SequentialTest *test, int most_points, Error *error);

/* To be asked after each whole pair. */
TestState test_judge(const SequentialTest *test, const Tally *tally, int most_points);

/* The test of just one measure: the one that is further from passing. */
SequentialTest test_weakest(const SequentialTest *test, const Tally *tally, int most_points);

/* Whether the disputed games could put the score nearer the other bound. */
bool test_is_disputed(const SequentialTest *test, const Tally *tally);

/* Whether the games are exactly those of the reference. */
bool test_matches_reference(const SequentialTest *test, const Tally *tally);

Estimate test_measure(Metric metric, const Tally *tally, int most_points);

/* The variance of that measure, as a Reference needs it: as if no line of a book were replayed. */
double test_reference_variance(Metric metric, const Tally *tally, int most_points);

/* Whether an undecided test has used all the lines of its book, and needs more of them. */
bool test_book_ran_out(const SequentialTest *test, const Tally *tally, int most_points);

/* About how many more games an undecided test would take; 0 if no number would do. */
uint64_t test_games_needed(const SequentialTest *test, const Tally *tally, int most_points);

/* The bound of a test of the score at which it passes, or else fails, in its own kind of Elo. */
double test_elo(const SequentialTest *test, bool passing);

/* As stored and shown: "logistic", "normalized". */
extern const char *const elo_model_names[2];

/* As stored and shown: "score", "points", "adjusted". */
extern const char *const metric_names[3];

/* ---- Speed ----
 * A sequential test of speed: does A take no longer over a move than B (pass), or `margin` longer
 * (fail)? The sample is a pair of games, and its value the logarithm of the ratio of the two
 * players' times. The machine's speed cancels in that, and so does the advantage of a seat. */

enum { SLOWDOWN_PAIRS_LEAST = 30 };

typedef struct {
    double pairs, sum, squares;
    double first;    /* the value of a pair's first game, until the second comes */
    Verdict verdict; /* VERDICT_NONE: play on */
} Slowdown;

/* Takes in game `index`, until there is a verdict. `log_ratio` is of A's time a move to B's, or NAN
 * if one of them made no move. `alpha` is the chance of passing at the margin, and `beta` that of
 * failing at equal speed. */
void slowdown_add(Slowdown *slowdown, uint64_t index, double log_ratio, double margin, double alpha,
                  double beta);

/* How much longer A takes: 0.3 is 30%. */
Estimate slowdown_estimate(const Slowdown *slowdown);
