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

bool benchmark_open(Benchmark *benchmark, Error *error) {
    for (size_t i = 0; i == 0 || (!benchmark->game && game_registry[i]); i++)
        vector_add(&benchmark->workloads, (Workload){benchmark->runner, .seed = benchmark->seed});
    vector_for (workload, &benchmark->workloads) {
        const Game *listed = game_registry[workload - benchmark->workloads.items];
        const char *name = listed ? listed->name : ""; /* a build may have no games of its own */
        if (!workload_open(workload, benchmark->game ? benchmark->game : name, error))
            return false;
        for (Task task = 0; task < TASK_COUNT; task++) {
            const int most = task == TASK_MATCH ? benchmark->threads : 1;
            for (int threads = 1; benchmark->tasks[task] && threads <= most;
                 threads = next_thread_count(threads, most))
                vector_add(&benchmark->figures, (Figure){workload, task, .threads = threads});
        }
    }
    return true;
}

void benchmark_close(Benchmark *benchmark) {
    vector_for (workload, &benchmark->workloads)
        workload_close(workload);
    vector_free(&benchmark->workloads);
    vector_free(&benchmark->figures);
}

void benchmark_put_build(json_t *object) {
    json_put(object, "compiler", json_from_text(COMPILER));
    json_put(object, "build_flags", json_from_text(BUILD_FLAGS));
}

/* ---- One measurement, here or in another process ---- */

static const JsonField measurement_fields[] = {
    {"operations", FIELD(Measurement, INTEGER, operations)},
    {"seconds", FIELD(Measurement, REAL, seconds)},
    {"digest", FIELD(Measurement, HASH, digest)},
    {0},
};

/* The last figure is the one with all of the threads. */
json_t *benchmark_trial(const Benchmark *benchmark, uint64_t work, Error *error) {
    const Figure *figure = vector_last(&benchmark->figures);
    Measurement measurement;
    const bool ok =
        benchmark->workloads.count > 1 || figure->task != benchmark->figures.items[0].task
            ? FAIL_INPUT(error, "--trial needs one --game and one task in --only")
            : workload_run(figure->workload, figure->task, figure->threads, work, &measurement,
                           error);
    return ok ? fields_write(measurement_fields, &measurement, json_object()) : NULL;
}

/* In this process if `program` is NULL. */
static bool measure(const char *program, const Figure *figure, Measurement *measurement,
                    Error *error) {
    Workload *workload = figure->workload;
    if (!program)
        return workload_run(workload, figure->task, figure->threads, figure->work, measurement,
                            error);
    const Phrase numbers[] = {number_count((uint64_t)figure->threads), number_count(workload->seed),
                              number_count(figure->work)};
    /* clang-format off */
    const char *const arguments[] = {
        program, "bench", "--game", rules_source(&workload->rules),
        "--only", task_kinds[figure->task].name, "--threads", numbers[0].text,
        "--seed", numbers[1].text, "--trial", numbers[2].text, NULL};
    /* clang-format on */
    AUTO(Text) output = {0};
    const int status = capture_run(&(Invocation){arguments, .with_stderr = true}, &output);
    if (interrupt_requested())
        return FAIL_INTERRUPTED(error);
    if (status < 0)
        return FAIL_SYSTEM(error, "cannot run %s: %s", program, strerror(errno));
    json_auto_t *reply = json_loads(text_string(&output), 0, NULL);
    *measurement = (Measurement){0};
    fields_read(measurement_fields, measurement, reply);
    return (status == 0 && measurement->seconds > 0) ||
           FAIL_SYSTEM(error,
                       "%s did not time %s as a build of arena would (exit status %d): %.300s",
                       program, workload->rules.spec, status,
                       output.bytes ? str_trim(output.bytes) : "no output");
}

/* ---- Rounds ---- */

/* Checks that `other` is a program that can take part. */
static bool probe(const Benchmark *benchmark, const char *other, Error *error) {
    vector_for (workload, &benchmark->workloads)
        if (!measure(other, &(Figure){workload, .threads = 1, .work = 1}, &(Measurement){0},
                     error)) {
            error->kind = error->kind == ERROR_SYSTEM ? ERROR_INPUT : error->kind;
            return false;
        }
    return true;
}

/* Grows each figure's work until a measurement takes most of its time. */
static bool calibrate(Benchmark *benchmark, Error *error) {
    size_t kept = 0;
    vector_for (figure, &benchmark->figures) {
        const double seconds =
            (figure->task == TASK_MATCH ? MATCH_TIME_FACTOR : 1) * benchmark->seconds;
        Measurement last = {.seconds = INFINITY};
        do {
            figure->work =
                (uint64_t)((double)figure->work * fmin(GROWTH_MAX, seconds / last.seconds)) + 1;
            if (!measure(NULL, figure, &last, error))
                return false;
        } while (last.seconds <= 0.7 * seconds);
        if (last.operations > 0)
            benchmark->figures.items[kept++] = *figure;
    }
    benchmark->figures.count = kept;
    return kept > 0 || FAIL_INPUT(error, "every move is forced, so there is no search to time");
}

enum { THIS, OTHER, RATIO };

typedef double Series[RATIO + 1][BENCHMARK_RETRY_FACTOR * BENCHMARK_ROUNDS_MAX];

/* The builds take turns to go first. */
static bool run_round(const char *other, size_t round, Figure *figure, Series series,
                      Error *error) {
    const char *const programs[] = {other ? "/proc/self/exe" : NULL, other};
    const size_t builds = other ? 2 : 1;
    Measurement measured[2] = {{0}};
    for (size_t turn = 0; turn < builds; turn++) {
        const size_t build = (round + turn) % builds;
        if (!measure(programs[build], figure, &measured[build], error))
            return false;
        series[build][round] = (double)measured[build].operations / measured[build].seconds;
    }
    series[RATIO][round] = other ? series[THIS][round] / series[OTHER][round] : 1;
    figure->same_work = measured[THIS].digest == measured[OTHER].digest;
    return true;
}

/* Measures the figures that have the verdict `open`, if any has. */
static bool run_rounds(Benchmark *benchmark, size_t rounds, Verdict open, Error *error) {
    AUTO_FREE Series *all = memory_new(benchmark->figures.count, sizeof *all);
    for (size_t round = 0; round < rounds; round++) {
        vector_for (figure, &benchmark->figures) {
            if (figure->verdict != open)
                continue;
            if (benchmark->on_round)
                benchmark->on_round(round, rounds);
            if (!run_round(benchmark->against, round, figure,
                           all[figure - benchmark->figures.items], error))
                return false;
        }
    }
    for (size_t i = 0; i < benchmark->figures.count; i++) {
        Figure *figure = &benchmark->figures.items[i];
        if (figure->verdict != open)
            continue;
        figure->rounds = rounds;
        figure->per_second = median_estimate(all[i][THIS], rounds);
        figure->other_per_second = median_estimate(all[i][OTHER], rounds);
        figure->ratio = median_estimate(all[i][RATIO], rounds);
        figure->verdict = figure->ratio.low >= benchmark->min_ratio   ? VERDICT_PASS
                          : figure->ratio.high < benchmark->min_ratio ? VERDICT_FAIL
                                                                      : VERDICT_UNDECIDED;
    }
    return true;
}

bool benchmark_measure(Benchmark *benchmark, Error *error) {
    return (!benchmark->against || probe(benchmark, benchmark->against, error)) &&
           calibrate(benchmark, error) &&
           run_rounds(benchmark, benchmark->rounds, VERDICT_NONE, error) &&
           run_rounds(benchmark, BENCHMARK_RETRY_FACTOR * benchmark->rounds, VERDICT_UNDECIDED,
                      error);
}
