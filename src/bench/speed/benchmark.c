#include "bench/speed/benchmark.h"

#include "engine/game/registry.h"
#include "process/command.h"

#include <errno.h>

static int ascending(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The number of values below the median is binomial. Returns how many may be cut from each end. */
static size_t values_to_cut(size_t count) {
    double chance = ldexp(1, -(int)count);
    double tail = chance;
    for (size_t cut = 0;; cut++) {
        chance *= (double)(count - cut) / (double)(cut + 1);
        tail += chance;
        if (tail > 0.025)
            return cut;
    }
}

Estimate median_estimate(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
    const double median = (values[(count - 1) / 2] + values[count / 2]) / 2;
    if (count < MEDIAN_VALUES_MIN)
        return (Estimate){median, NAN, NAN};
    const size_t cut = values_to_cut(count);
    return (Estimate){median, values[cut], values[count - 1 - cut]};
}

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

static bool add_game(Benchmark *benchmark, const char *game, Error *error) {
    Workload *workload = workload_open(benchmark->runner, game, benchmark->seed, error);
    if (!workload)
        return false;
    vector_add(&benchmark->workloads, workload);
    for (Task task = 0; task < TASK_COUNT; task++) {
        const int most = task == TASK_MATCH ? benchmark->threads : 1;
        for (int threads = 1; benchmark->tasks[task] && threads <= most;
             threads = next_thread_count(threads, most))
            vector_add(&benchmark->figures,
                       (Figure){.workload = workload, .task = task, .threads = threads});
    }
    return true;
}

bool benchmark_open(Benchmark *benchmark, Error *error) {
    if (benchmark->game || !game_registry[0])
        return add_game(benchmark, benchmark->game ? benchmark->game : "", error);
    for (const Game *const *game = game_registry; *game; game++)
        if (!add_game(benchmark, (*game)->name, error))
            return false;
    return true;
}

void benchmark_close(Benchmark *benchmark) {
    vector_for (workload, &benchmark->workloads)
        workload_close(*workload);
    vector_free(&benchmark->workloads);
    vector_free(&benchmark->figures);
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

static bool calibrate_all(Benchmark *benchmark, Error *error) {
    size_t kept = 0;
    vector_for (figure, &benchmark->figures) {
        const int factor = figure->task == TASK_MATCH ? MATCH_TIME_FACTOR : 1;
        Measurement measurement;
        if (!calibrate(figure, factor * benchmark->seconds, &measurement, error))
            return false;
        if (measurement.operations > 0)
            benchmark->figures.items[kept++] = *figure;
    }
    benchmark->figures.count = kept;
    return kept > 0 || FAIL_INPUT(error, "every move is forced, so there is no search to time");
}

json_t *benchmark_figure_json(const Figure *figure) {
    json_t *row =
        json_pack("{ss ss si ss so}", "game", figure->workload->rules.spec, "task",
                  task_kinds[figure->task].name, "threads", figure->threads, "unit",
                  task_kinds[figure->task].unit, "rounds", json_from_count(figure->rounds));
    estimate_put(row, "per_second", "per_second", figure->per_second);
    return row;
}

void benchmark_put_build(json_t *object) {
    json_put(object, "compiler", json_from_text(COMPILER));
    json_put(object, "build_flags", json_from_text(BUILD_FLAGS));
}

enum { THIS, OTHER };

typedef struct {
    double rates[2][MEDIAN_VALUES_MAX];
    double ratios[MEDIAN_VALUES_MAX];
    bool settled;
} Series;

Verdict comparison_verdict(const Figure *figure, double min_ratio) {
    if (figure->ratio.low >= min_ratio)
        return VERDICT_PASS;
    return figure->ratio.high < min_ratio ? VERDICT_FAIL : VERDICT_UNDECIDED;
}

json_t *comparison_measurement_json(const Measurement *measurement) {
    return json_pack("{so so so}", "operations", json_from_count(measurement->operations),
                     "seconds", json_from_real(measurement->seconds), "digest",
                     json_from_hash(measurement->digest));
}

static bool read_measurement(const char *text, Measurement *measurement) {
    json_auto_t *reply = json_loads(text, 0, NULL);
    *measurement = (Measurement){json_count_at(reply, "operations"), json_real_at(reply, "seconds"),
                                 json_hash_at(reply, "digest")};
    return measurement->seconds > 0;
}

static bool ask(const char *program, const Figure *figure, uint64_t seed, Measurement *measurement,
                Error *error) {
    const NumberText numbers[] = {number_count((uint64_t)figure->threads), number_count(seed),
                                  number_count(figure->work)};
    /* clang-format off */
    const char *const arguments[] = {
        program, "bench",
        "--game", rules_source(&figure->workload->rules),
        "--only", task_kinds[figure->task].name,
        "--threads", numbers[0].text,
        "--seed", numbers[1].text,
        "--trial", numbers[2].text,
        NULL,
    };
    /* clang-format on */
    AUTO(Text) output = {0};
    const int status = capture_run(&(Invocation){arguments, .with_stderr = true}, &output);
    if (interrupt_requested())
        return FAIL_INTERRUPTED(error);
    if (status < 0)
        return FAIL_SYSTEM(error, "cannot run %s: %s", program, strerror(errno));
    return (status == 0 && read_measurement(text_string(&output), measurement)) ||
           FAIL_SYSTEM(error,
                       "%s did not time %s as a build of arena would (exit status %d): %.300s",
                       program, figure->workload->rules.spec, status,
                       output.bytes ? str_trim(output.bytes) : "no output");
}

/* Checks that `other` is a program that can take part. */
static bool probe(const Benchmark *benchmark, const char *other, Error *error) {
    vector_for (workload, &benchmark->workloads) {
        const Figure least = {.workload = *workload, .threads = 1, .work = 1};
        Measurement measurement;
        if (!ask(other, &least, benchmark->seed, &measurement, error)) {
            error->kind = error->kind == ERROR_SYSTEM ? ERROR_INPUT : error->kind;
            return false;
        }
    }
    return true;
}

/* The builds take turns to go first. */
static bool time_pair(const char *other, uint64_t seed, size_t round, Figure *figure,
                      Series *series, Error *error) {
    const char *const programs[2] = {[THIS] = "/proc/self/exe", [OTHER] = other};
    Measurement measurements[2];
    for (size_t turn = 0; turn < 2; turn++) {
        const size_t build = (round + turn) % 2;
        if (!ask(programs[build], figure, seed, &measurements[build], error))
            return false;
        series->rates[build][round] =
            (double)measurements[build].operations / measurements[build].seconds;
    }
    series->ratios[round] = series->rates[THIS][round] / series->rates[OTHER][round];
    figure->same_work = measurements[THIS].digest == measurements[OTHER].digest;
    return true;
}

static bool time_alone(size_t round, const Figure *figure, Series *series, Error *error) {
    Measurement measurement;
    if (!run_measurement(figure, &measurement, error))
        return false;
    series->rates[THIS][round] = (double)measurement.operations / measurement.seconds;
    return true;
}

/* Measures the figures that are not settled: against `other`, unless that is NULL. */
static bool run_rounds(Benchmark *benchmark, const char *other, size_t rounds, Series *series,
                       Error *error) {
    Figure *figures = benchmark->figures.items;
    for (size_t round = 0; round < rounds; round++) {
        if (benchmark->on_round)
            benchmark->on_round(round, rounds);
        for (size_t i = 0; i < benchmark->figures.count; i++)
            if (!series[i].settled &&
                !(other ? time_pair(other, benchmark->seed, round, &figures[i], &series[i], error)
                        : time_alone(round, &figures[i], &series[i], error)))
                return false;
    }
    for (size_t i = 0; i < benchmark->figures.count; i++) {
        if (series[i].settled)
            continue;
        figures[i].rounds = rounds;
        figures[i].per_second = median_estimate(series[i].rates[THIS], rounds);
        figures[i].other_per_second = median_estimate(series[i].rates[OTHER], rounds);
        figures[i].ratio = median_estimate(series[i].ratios, rounds);
    }
    return true;
}

bool benchmark_measure(Benchmark *benchmark, Error *error) {
    AUTO_FREE Series *series = memory_new(benchmark->figures.count, sizeof *series);
    return calibrate_all(benchmark, error) &&
           run_rounds(benchmark, NULL, benchmark->rounds, series, error);
}

bool comparison_run(Benchmark *benchmark, const char *other, double min_ratio, Error *error) {
    AUTO_FREE Series *series = memory_new(benchmark->figures.count, sizeof *series);
    if (!probe(benchmark, other, error) || !calibrate_all(benchmark, error) ||
        !run_rounds(benchmark, other, benchmark->rounds, series, error))
        return false;
    bool settled = true;
    for (size_t i = 0; i < benchmark->figures.count; i++) {
        series[i].settled =
            comparison_verdict(&benchmark->figures.items[i], min_ratio) != VERDICT_UNDECIDED;
        settled &= series[i].settled;
    }
    return settled ||
           run_rounds(benchmark, other, COMPARISON_RETRY_FACTOR * benchmark->rounds, series, error);
}
