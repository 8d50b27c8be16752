#include "bench/speed/benchmark.h"

#include "bench/stats/tally_json.h"
#include "engine/game/registry.h"

#include <stdlib.h>

#ifndef BUILD_FLAGS /* mk/benchmark.mk defines it */
#define BUILD_FLAGS NULL
#endif

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "gcc " __VERSION__
#endif

enum { MATCH_TIME_FACTOR = 5, EVERY_THREAD_COUNT_UP_TO = 8, GROWTH_MAX = 16 };

/* 1, 2, ..., 8, 16, 32, ..., and `most` itself. */
static int next_thread_count(int threads, int most) {
    const int next = threads < EVERY_THREAD_COUNT_UP_TO ? threads + 1 : 2 * threads;
    return threads < most && next > most ? most : next;
}

static void add_figures(Benchmark *benchmark, Workload *workload, size_t *capacity) {
    for (Task task = 0; task < TASK_COUNT; task++) {
        const int most = task == TASK_MATCH ? benchmark->plan.threads : 1;
        for (int threads = 1; benchmark->plan.tasks[task] && threads <= most;
             threads = next_thread_count(threads, most)) {
            benchmark->figures = memory_reserve(benchmark->figures, capacity,
                                                benchmark->figure_count + 1, sizeof(Figure));
            benchmark->figures[benchmark->figure_count++] =
                (Figure){.workload = workload, .task = task, .threads = threads};
        }
    }
}

Benchmark *benchmark_open(const BenchmarkPlan *plan, Error *error) {
    Benchmark *benchmark = memory_new(1, sizeof *benchmark);
    benchmark->plan = *plan;
    benchmark->workload_count = 1;
    while (!plan->game && game_registry[benchmark->workload_count])
        benchmark->workload_count++;
    benchmark->workloads = memory_new(benchmark->workload_count, sizeof(Workload *));
    size_t capacity = 0;
    for (size_t i = 0; i < benchmark->workload_count; i++) {
        const char *game = plan->game ? plan->game : game_registry[i]->name;
        benchmark->workloads[i] = workload_open(plan->loader, game, plan->seed, error);
        if (!benchmark->workloads[i]) {
            benchmark_close(benchmark);
            return NULL;
        }
        add_figures(benchmark, benchmark->workloads[i], &capacity);
    }
    return benchmark;
}

void benchmark_close(Benchmark *benchmark) {
    if (!benchmark)
        return;
    for (size_t i = 0; i < benchmark->workload_count; i++)
        workload_close(benchmark->workloads[i]);
    free(benchmark->workloads);
    free(benchmark->figures);
    free(benchmark);
}

static bool run_measurement(const Figure *figure, Measurement *measurement, Error *error) {
    return workload_run(figure->workload, figure->task, figure->threads, figure->work, measurement,
                        error);
}

/* Grows the work until a measurement takes most of `seconds`. */
static bool calibrate(Figure *figure, double seconds, Measurement *measurement, Error *error) {
    for (figure->work = 1; run_measurement(figure, measurement, error);) {
        if (measurement->seconds > 0.7 * seconds)
            return true;
        const double growth = measurement->seconds * GROWTH_MAX > seconds
                                  ? seconds / measurement->seconds
                                  : GROWTH_MAX;
        figure->work = (uint64_t)((double)figure->work * growth) + 1;
    }
    return false;
}

bool benchmark_calibrate(Benchmark *benchmark, Error *error) {
    size_t kept = 0;
    for (size_t i = 0; i < benchmark->figure_count; i++) {
        Figure figure = benchmark->figures[i];
        const int factor = figure.task == TASK_MATCH ? MATCH_TIME_FACTOR : 1;
        Measurement measurement;
        if (!calibrate(&figure, factor * benchmark->plan.seconds, &measurement, error))
            return false;
        if (measurement.operations > 0)
            benchmark->figures[kept++] = figure;
    }
    benchmark->figure_count = kept;
    return kept > 0 || FAIL_INPUT(error, "every move is forced, so there is no search to time");
}

bool benchmark_measure(Benchmark *benchmark, Error *error) {
    const size_t rounds = benchmark->plan.rounds;
    double *rates = memory_new(benchmark->figure_count * rounds, sizeof *rates);
    bool ok = true;
    for (size_t round = 0; ok && round < rounds; round++) {
        if (benchmark->plan.on_round)
            benchmark->plan.on_round(round, rounds);
        for (size_t i = 0; ok && i < benchmark->figure_count; i++) {
            Measurement measurement;
            ok = run_measurement(&benchmark->figures[i], &measurement, error);
            rates[i * rounds + round] =
                ok ? (double)measurement.operations / measurement.seconds : 0;
        }
    }
    for (size_t i = 0; ok && i < benchmark->figure_count; i++) {
        benchmark->figures[i].rounds = rounds;
        benchmark->figures[i].per_second = median_estimate(rates + i * rounds, rounds);
    }
    free(rates);
    return ok;
}

json_t *benchmark_figure_json(const Figure *figure) {
    json_t *row = json_pack("{ss ss si ss so}", "game", workload_game(figure->workload), "task",
                            task_name(figure->task), "threads", figure->threads, "unit",
                            task_unit(figure->task), "rounds", json_from_count(figure->rounds));
    estimate_put(row, "per_second", "per_second", figure->per_second);
    return row;
}

void benchmark_put_build(json_t *object) {
    json_put(object, "compiler", json_from_text(COMPILER));
    json_put(object, "build_flags", json_from_text(BUILD_FLAGS));
}
