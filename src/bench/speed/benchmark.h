/* A benchmark is a list of figures, each one task of one game. Its rounds visit every figure in
 * turn, so that a spell of noise touches each a little and none wholly. */
#pragma once

#include "base/json.h"
#include "bench/speed/median.h"
#include "bench/speed/workload.h"

typedef struct {
    const char *game; /* NULL for all */
    GameLoader *loader;
    bool tasks[TASK_COUNT];
    int threads; /* matches are timed up to this many */
    uint64_t seed;
    double seconds; /* to aim at for one measurement; a match gets five times as long */
    uint64_t rounds;

    /* Optional. */
    void (*on_round)(size_t round, size_t rounds);
} BenchmarkPlan;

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
    BenchmarkPlan plan;
    Workload **workloads;
    size_t workload_count;
    Figure *figures;
    size_t figure_count;
} Benchmark;

/* Checks the plan and lists its figures. NULL on failure. */
Benchmark *benchmark_open(const BenchmarkPlan *plan, Error *error);
void benchmark_close(Benchmark *benchmark); /* accepts NULL */

/* Finds each figure's `work`, and drops a figure that has nothing to count, as mcts has when every
 * move is forced. */
bool benchmark_calibrate(Benchmark *benchmark, Error *error);

/* Fills in each calibrated figure's `per_second`. */
bool benchmark_measure(Benchmark *benchmark, Error *error);

/* The members are the columns of `benchmark_figures`. */
json_t *benchmark_figure_json(const Figure *figure);

/* How this program was built, as the members `compiler` and `build_flags` of `object`. */
void benchmark_put_build(json_t *object);
