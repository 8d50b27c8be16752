#include "bench/speed/comparison.h"

#include "base/number.h"
#include "base/str.h"
#include "process/capture.h"

#include <errno.h>
#include <stdlib.h>

enum { THIS, OTHER };

typedef struct {
    double rates[2][MEDIAN_VALUES_MAX];
    double ratios[MEDIAN_VALUES_MAX];
    bool wanted;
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
    json_t *reply = json_loads(text, 0, NULL);
    *measurement = (Measurement){json_count_at(reply, "operations"), json_real_at(reply, "seconds"),
                                 json_hash_at(reply, "digest")};
    json_decref(reply);
    return measurement->seconds > 0;
}

static bool ask(const char *program, const Figure *figure, uint64_t seed, Measurement *measurement,
                Error *error) {
    const NumberText numbers[] = {number_count((uint64_t)figure->threads), number_count(seed),
                                  number_count(figure->work)};
    /* clang-format off */
    const char *const arguments[] = {
        program, "bench",
        "--game", workload_source(figure->workload),
        "--only", task_name(figure->task),
        "--threads", numbers[0].text,
        "--seed", numbers[1].text,
        "--trial", numbers[2].text,
        NULL,
    };
    /* clang-format on */
    Text output = {0};
    const int status = capture_run(&(Invocation){arguments, .with_stderr = true}, &output);
    bool ok = true;
    if (interrupt_requested())
        ok = FAIL_INTERRUPTED(error);
    else if (status < 0)
        ok = FAIL_SYSTEM(error, "cannot run %s: %s", program, strerror(errno));
    else if (status != 0 || !read_measurement(text_string(&output), measurement))
        ok = FAIL_SYSTEM(error,
                         "%s did not time %s as a build of arena would (exit status %d): %.300s",
                         program, workload_game(figure->workload), status,
                         output.bytes ? str_trim(output.bytes) : "no output");
    text_free(&output);
    return ok;
}

bool comparison_probe(const Benchmark *benchmark, const char *other, Error *error) {
    for (size_t i = 0; i < benchmark->workload_count; i++) {
        const Figure least = {.workload = benchmark->workloads[i], .threads = 1, .work = 1};
        Measurement measurement;
        if (!ask(other, &least, benchmark->plan.seed, &measurement, error)) {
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

static bool compare_wanted(Benchmark *benchmark, const char *other, size_t rounds, Series *series,
                           Error *error) {
    for (size_t round = 0; round < rounds; round++) {
        if (benchmark->plan.on_round)
            benchmark->plan.on_round(round, rounds);
        for (size_t i = 0; i < benchmark->figure_count; i++)
            if (series[i].wanted && !time_pair(other, benchmark->plan.seed, round,
                                               &benchmark->figures[i], &series[i], error))
                return false;
    }
    for (size_t i = 0; i < benchmark->figure_count; i++) {
        if (!series[i].wanted)
            continue;
        Figure *figure = &benchmark->figures[i];
        figure->rounds = rounds;
        figure->per_second = median_estimate(series[i].rates[THIS], rounds);
        figure->other_per_second = median_estimate(series[i].rates[OTHER], rounds);
        figure->ratio = median_estimate(series[i].ratios, rounds);
    }
    return true;
}

bool comparison_run(Benchmark *benchmark, const char *other, double min_ratio, Error *error) {
    Series *series = memory_new(benchmark->figure_count, sizeof *series);
    for (size_t i = 0; i < benchmark->figure_count; i++)
        series[i].wanted = true;
    bool ok = compare_wanted(benchmark, other, benchmark->plan.rounds, series, error);
    bool undecided = false;
    for (size_t i = 0; ok && i < benchmark->figure_count; i++) {
        series[i].wanted =
            comparison_verdict(&benchmark->figures[i], min_ratio) == VERDICT_UNDECIDED;
        undecided |= series[i].wanted;
    }
    if (undecided)
        ok = compare_wanted(benchmark, other, COMPARISON_RETRY_FACTOR * benchmark->plan.rounds,
                            series, error);
    free(series);
    return ok;
}
