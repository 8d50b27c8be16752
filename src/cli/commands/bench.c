#include "base/table.h"
#include "bench/speed/benchmark.h"
#include "bench/stats/phrases.h"
#include "bench/store/experiments.h"
#include "cli/command.h"
#include "cli/print.h"

#include <inttypes.h>

enum { ROUNDS_DEFAULT = 9, ROUNDS_TO_COMPARE = 16 };

#define MEASUREMENT_SECONDS_DEFAULT 0.02

/* Three significant digits: more would only be noise. */
static Phrase speed_text(bool by_call, double per_second) {
    const double value = by_call ? 1e9 / per_second : per_second;
    const double step = pow(10, floor(log10(value)) - 2);
    return value < 100 ? phrase_format("%.*f", value < 10 ? 2 : 1, value)
                       : phrase_rate(round(value / step) * step);
}

static void print_figures(const Benchmark *benchmark) {
    static const char *const marks[] = {
        [VERDICT_PASS] = "", [VERDICT_UNDECIDED] = "  undecided", [VERDICT_FAIL] = "  TOO SLOW"};
    AUTO(Table) table = table_new(benchmark->against ? "game|task|>this|>other||>ratio|95% interval"
                                                     : "game|task|>median||95% interval");
    vector_for (figure, &benchmark->figures) {
        const bool new_game =
            figure == benchmark->figures.items || figure[-1].workload != figure->workload;
        const bool by_call = figure->task <= TASK_APPLY;
        const Estimate speed = figure->per_second;
        const Phrase unit =
            phrase_format(by_call ? "ns a call" : "%s/s", task_kinds[figure->task].unit);
        table_cells(&table, new_game ? figure->workload->rules.spec : "");
        table_cell(&table, figure->task == TASK_MATCH ? "%s, %s" : "%s",
                   task_kinds[figure->task].name,
                   phrase_count((uint64_t)figure->threads, "thread").text);
        table_cells(&table, speed_text(by_call, speed.value).text);
        if (benchmark->against) {
            table_cells(&table, speed_text(by_call, figure->other_per_second.value).text,
                        unit.text);
            table_cell(&table, "%.3f", figure->ratio.value);
            table_cell(&table, "%.3f to %.3f%s%s", figure->ratio.low, figure->ratio.high,
                       marks[figure->verdict],
                       figure->same_work ? "" : "  (the builds play different games)");
        } else {
            table_cells(&table, unit.text);
            table_cell(&table, "%s to %s",
                       speed_text(by_call, by_call ? speed.high : speed.low).text,
                       speed_text(by_call, by_call ? speed.low : speed.high).text);
        }
    }
    table_print(&table, "");
    putchar('\n');
}

static json_t *verdict_json(const Benchmark *benchmark, Verdict verdict) {
    return json_from_text(benchmark->min_ratio > 0 ? verdict_names[verdict] : NULL);
}

/* Without another build, the members are the columns of `benchmark_figures`. */
static json_t *figures_json(const Benchmark *benchmark) {
    json_t *figures = json_array();
    vector_for (figure, &benchmark->figures) {
        json_t *row =
            json_pack("{ss ss si ss so}", "game", figure->workload->rules.spec, "task",
                      task_kinds[figure->task].name, "threads", figure->threads, "unit",
                      task_kinds[figure->task].unit, "rounds", json_from_count(figure->rounds));
        estimate_put(row, "per_second", "per_second", figure->per_second);
        json_array_append_new(figures, row);
        if (!benchmark->against)
            continue;
        json_put(row, "other_per_second", json_from_real(figure->other_per_second.value));
        estimate_put(row, "ratio", "ratio", figure->ratio);
        json_put(row, "same_work", json_boolean(figure->same_work));
        json_put(row, "verdict", verdict_json(benchmark, figure->verdict));
    }
    return figures;
}

/* The figures are printed even if they cannot be stored. */
static Status store_and_print(const Args *args, const Benchmark *benchmark, const Origin *origin,
                              Store *store, Error *error) {
    char uuid[UUID_SIZE];
    origin_new_uuid(uuid);
    json_auto_t *result =
        json_pack("{ss so so}", "uuid", uuid, "label", json_from_text(args_text(args, "label")),
                  "seed", json_from_count(benchmark->seed));
    origin_put(origin, result);
    benchmark_put_build(result);
    json_t *figures = figures_json(benchmark);
    const bool stored = store_save_benchmark(store, result, figures, error);
    json_put(result, "figures", figures);
    const char *flags = json_text_at(result, "build_flags");
    if (args_has(args, "json")) {
        print_json(TAKE(result));
    } else {
        print_figures(benchmark);
        print_line("%s; %s %s", origin->cpu, json_text_at(result, "compiler"), flags ? flags : "");
        if (stored)
            print_line("Stored as benchmark %" PRIu64 " in %s.", json_count_at(result, "id"),
                       args_database(args));
    }
    return stored ? STATUS_DONE : status_of(error);
}

static Status print_comparison(const Args *args, const Benchmark *benchmark) {
    static const char *const meanings[] = {
        [VERDICT_PASS] = "PASS: every ratio is at least",
        [VERDICT_UNDECIDED] = "UNDECIDED: add --rounds or --time, as an interval includes",
        [VERDICT_FAIL] = "FAIL: a ratio is below"};
    const char *other = args_text(args, "against");
    const double min_ratio = benchmark->min_ratio;
    Verdict worst = VERDICT_PASS;
    vector_for (figure, &benchmark->figures)
        worst = figure->verdict > worst ? figure->verdict : worst;
    if (args_has(args, "json")) {
        print_json(json_pack("{so so so so}", "against", json_from_text(other), "min_ratio",
                             min_ratio > 0 ? json_real(min_ratio) : json_null(), "verdict",
                             verdict_json(benchmark, worst), "figures", figures_json(benchmark)));
    } else {
        print_figures(benchmark);
        print_line("A ratio above 1 means that this build is faster than %s.", other);
        if (min_ratio > 0)
            print_styled(style_of_verdict(worst), "%s %g.", meanings[worst], min_ratio);
    }
    return status_of_verdict(worst);
}

static void show_round(size_t round, size_t rounds) {
    fprintf(stderr, "\r\033[Kround %zu of %zu\r", round + 1, rounds);
}

static bool read_tasks(const char *list, bool tasks[TASK_COUNT], Error *error) {
    memset(tasks, !list, TASK_COUNT);
    AUTO_FREE char *copy = str_copy(list);
    for (char *rest = copy; rest;) {
        Task task = 0;
        if (!task_find(str_trim(strsep(&rest, ",")), &task, error))
            return FAIL_WITHIN(error, "--only: ");
        tasks[task] = true;
    }
    return true;
}

static bool read_flags(const Args *args, Benchmark *benchmark, Error *error) {
    if (!args_has(args, "quiet") && print_is_terminal(stderr))
        benchmark->on_round = show_round;
    return read_tasks(args_text(args, "only"), benchmark->tasks, error) &&
           args_threads(args, &benchmark->threads, error) &&
           args_count(args, "seed", 0, SEED_MAX, &benchmark->seed, error) &&
           args_count(args, "rounds", MEDIAN_VALUES_MIN, BENCHMARK_ROUNDS_MAX, &benchmark->rounds,
                      error) &&
           args_seconds(args, "time", 0.001, 60, &benchmark->seconds, error) &&
           (benchmark->against || !args_has(args, "min-ratio") ||
            FAIL_INPUT(error, "--min-ratio needs --against, the build to compare with")) &&
           args_real(args, "min-ratio", 0.001, 1000, &benchmark->min_ratio, error);
}

static Status bench_run(const Args *args, Error *error) {
    const char *other = args_text(args, "against");
    const bool is_here = other && !strchr(other, '/') && access(other, F_OK) == 0;
    AUTO_FREE char *program = is_here ? file_path_in(".", other) : str_copy(other);
    AUTO(Benchmark) benchmark = {.game = args_text(args, "game"),
                                 .runner = args->runner,
                                 .seed = 1,
                                 .seconds = MEASUREMENT_SECONDS_DEFAULT,
                                 .rounds = other ? ROUNDS_TO_COMPARE : ROUNDS_DEFAULT,
                                 .against = program};
    uint64_t trial = 0;
    if (!read_flags(args, &benchmark, error) ||
        !args_count(args, "trial", 1, GAMES_MAX, &trial, error) ||
        !benchmark_open(&benchmark, error))
        return status_of(error);
    interrupt_catch();
    if (trial) {
        json_t *measurement = benchmark_trial(&benchmark, trial, error);
        if (measurement)
            print_json(measurement);
        return measurement ? STATUS_DONE : status_of(error);
    }
    const Origin origin = other ? (Origin){0} : origin_current();
    AUTO(Store) *store = other ? NULL : args_open_store(args, STORE_CREATE, error);
    const bool measured = (other || store) && benchmark_measure(&benchmark, error);
    if (benchmark.on_round)
        fputs("\033[K", stderr);
    if (!measured)
        return status_of(error);
    return other ? print_comparison(args, &benchmark)
                 : store_and_print(args, &benchmark, &origin, store, error);
}

static const Flag bench_flags[] = {
    {"game", "GAME", "the game to time (default: all)"},
    {"only", "LIST", "some of generate,check,apply,playout,perft,mcts,match"},
    {"threads", "N", "time matches on 1 to N threads (default: all cores)"},
    {"rounds", "N", "trials of each figure, 6 to 250 (default: 9, or 16 with --against)"},
    {"time", "TIME", "the length of a trial; a match takes five times as long (default: 20ms)"},
    {"seed", "N", "the seed of the positions (default: 1)"},
    {"label", "TEXT", "a note to store with the figures"},
    {"against", "FILE", "compare with this other build of arena, and store nothing"},
    {"min-ratio", "R", "exit 1 if a speed is below R times the other's, or 3 if that is unclear"},
    {"trial", "N", "time N units of work once, as --against asks the other build to"},
    FLAG_DB,
    FLAG_JSON,
    FLAG_QUIET,
    {0},
};

const Command bench_command = {
    .name = "bench",
    .group = TO_TRY,
    .summary = "measure the speed of each game, or compare two builds",
    .example = "arena bench --game checkers --against ./arena-old --min-ratio 0.95",
    .flags = {bench_flags},
    .seats_players = true,
    .run = bench_run,
};
