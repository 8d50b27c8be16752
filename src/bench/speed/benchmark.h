/* A benchmark is a list of figures, each one task of one game. Its rounds visit every figure in
 * turn, so that a spell of noise touches each a little and none wholly.
 *
 * Against another build of arena, the two are timed turn about on the same work. Every measurement
 * is then a fresh process, of this build as of the other, and the ratio is taken within each pair
 * of them, so that what slows the machine for a while slows both sides of it. */
#pragma once

#include "bench/speed/workload.h"

enum { MEDIAN_VALUES_MIN = 6, BENCHMARK_ROUNDS_MAX = 250, BENCHMARK_RETRY_FACTOR = 4 };

typedef struct {
    Workload *workload;
    Task task;
    int threads;
    uint64_t work;       /* in one measurement */
    size_t rounds;       /* behind the estimates */
    Estimate per_second; /* the median measurement */

    /* Only against another build. */
    Estimate other_per_second;
    Estimate ratio;  /* this build's speed over the other's */
    Verdict verdict; /* whether its interval lies above `min_ratio`, across it or below it */
    bool same_work;  /* both builds met the same positions */
} Figure;

typedef struct {
    const char *game; /* NULL for all */
    const Runner *runner;
    bool tasks[TASK_COUNT];
    int threads; /* matches are timed up to this many */
    uint64_t seed;
    double seconds; /* to aim at for one measurement; a match gets five times as long */
    uint64_t rounds;
    const char *against;                           /* the other build, or NULL */
    double min_ratio;                              /* or 0, which every figure passes */
    void (*on_round)(size_t round, size_t rounds); /* or NULL */

    VECTOR(Workload) workloads;
    VECTOR(Figure) figures;
} Benchmark;

/* Fills in those last two from the rest. It needs benchmark_close whether or not this succeeds. */
bool benchmark_open(Benchmark *benchmark, Error *error);
void benchmark_close(Benchmark *benchmark);
CLEANUP_VALUE(Benchmark, benchmark_close);

/* Fills in the figures, and drops one that has nothing to count, as mcts has when every move is
 * forced. Those that are undecided are measured afresh, with four times the rounds. */
bool benchmark_measure(Benchmark *benchmark, Error *error);

/* How this program was built, as the members `compiler` and `build_flags` of `object`. */
void benchmark_put_build(json_t *object);

/* Times `work` units of the one figure, for the build that asked. NULL on failure. */
json_t *benchmark_trial(const Benchmark *benchmark, uint64_t work, Error *error);

/* The median of noisy timings, which it sorts. The interval is the sign test's, and assumes nothing
 * about the noise: the narrowest pair of order statistics that holds the true median at least 95%
 * of the time, which takes MEDIAN_VALUES_MIN values. */
Estimate median_estimate(double *values, size_t count);
