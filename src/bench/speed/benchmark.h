/* A benchmark is a list of figures, each one task of one game. Its rounds visit every figure in
 * turn, so that a spell of noise touches each a little and none wholly. */
#pragma once

#include "bench/speed/workload.h"
#include "bench/stats/estimate.h"
#include "bench/stats/sprt.h"

typedef struct {
    Workload *workload;
    Task task;
    int threads;
    uint64_t work;       /* in one measurement */
    size_t rounds;       /* behind the estimates */
    Estimate per_second; /* the median measurement */

    /* Only after a comparison. */
    Estimate other_per_second;
    Estimate ratio; /* this build's speed over the other's */
    bool same_work; /* both builds met the same positions */
} Figure;

typedef struct {
    const char *game; /* NULL for all */
    const Runner *runner;
    bool tasks[TASK_COUNT];
    int threads; /* matches are timed up to this many */
    uint64_t seed;
    double seconds; /* to aim at for one measurement; a match gets five times as long */
    uint64_t rounds;
    void (*on_round)(size_t round, size_t rounds); /* or NULL */

    VECTOR(Workload *) workloads;
    VECTOR(Figure) figures;
} Benchmark;

/* Fills in those last two from the rest. It needs benchmark_close whether or not this succeeds. */
bool benchmark_open(Benchmark *benchmark, Error *error);
void benchmark_close(Benchmark *benchmark);
CLEANUP_VALUE(Benchmark, benchmark_close);

/* Fills in each figure's `per_second`, and drops one that has nothing to count, as mcts has when
 * every move is forced. */
bool benchmark_measure(Benchmark *benchmark, Error *error);

/* The members are the columns of `benchmark_figures`. */
json_t *benchmark_figure_json(const Figure *figure);

/* How this program was built, as the members `compiler` and `build_flags` of `object`. */
void benchmark_put_build(json_t *object);

enum { MEDIAN_VALUES_MIN = 6, MEDIAN_VALUES_MAX = 1000 };

/* The median of noisy timings, which it sorts. The interval is the sign test's, and assumes nothing
 * about the noise: the narrowest pair of order statistics that holds the true median at least 95%
 * of the time, which takes MEDIAN_VALUES_MIN values. */
Estimate median_estimate(double *values, size_t count);

/* Two builds of arena, timed turn about on the same work. Every measurement is a fresh process, of
 * this build as of the other, and the ratio is taken within each pair of them, so that what slows
 * the machine for a while slows both sides of it. */
enum {
    COMPARISON_RETRY_FACTOR = 4,
    COMPARISON_ROUNDS_MAX = MEDIAN_VALUES_MAX / COMPARISON_RETRY_FACTOR,
};

/* Whether the interval of the figure's ratio lies above `min_ratio`, across it or below it. */
Verdict comparison_verdict(const Figure *figure, double min_ratio);

/* In place of benchmark_measure. Those that `min_ratio` leaves undecided are measured once more,
 * afresh and with four times the rounds; 0 decides all. */
bool comparison_run(Benchmark *benchmark, const char *other, double min_ratio, Error *error);

/* What `arena bench --trial` prints, for the build that asked. */
json_t *comparison_measurement_json(const Measurement *measurement);
