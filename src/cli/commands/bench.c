#include "base/table.h"
#include "bench/speed/benchmark.h"
#include "bench/stats/tally.h"
#include "bench/store/experiments.h"
#include "cli/command.h"
#include "cli/print.h"

#include <inttypes.h>

/* Three significant digits: more would only be noise. */
static NumberText rounded(double value) {
    NumberText number;
    if (value < 100) {
        snprintf(number.text, sizeof number.text, "%.*f", value < 10 ? 2 : 1, value);
        return number;
    }
    const double step = pow(10, floor(log10(value)) - 2);
    return number_count((uint64_t)(round(value / step) * step));
}

static bool is_timed_by_call(const Figure *figure) {
    return figure->task <= TASK_APPLY;
}

static NumberText speed_text(const Figure *figure, double per_second) {
    return rounded(is_timed_by_call(figure) ? 1e9 / per_second : per_second);
}

static void add_names(Table *table, const Benchmark *benchmark, const Figure *figure) {
    const bool new_game =
        figure == benchmark->figures.items || figure[-1].workload != figure->workload;
    table_cell(table, "%s", new_game ? figure->workload->rules.spec : "");
    if (figure->task == TASK_MATCH)
        table_cell(table, "match, %d thread%s", figure->threads, figure->threads == 1 ? "" : "s");
    else
        table_cell(table, "%s", task_kinds[figure->task].name);
}

static void add_unit(Table *table, const Figure *figure) {
    if (is_timed_by_call(figure))
        table_cell(table, "ns a call");
    else
        table_cell(table, "%s/s", task_kinds[figure->task].unit);
}

static void print_figures(const Benchmark *benchmark) {
    AUTO(Table) table = table_new("game|task|>median||95% interval");
    vector_for (figure, &benchmark->figures) {
        const Estimate speed = figure->per_second;
        const bool inverse = is_timed_by_call(figure);
        add_names(&table, benchmark, figure);
        table_cell(&table, "%s", speed_text(figure, speed.value).text);
        add_unit(&table, figure);
        table_cell(&table, "%s to %s", speed_text(figure, inverse ? speed.high : speed.low).text,
                   speed_text(figure, inverse ? speed.low : speed.high).text);
    }
    table_print(&table, "");
}

/* Marks each figure that is not shown to reach `min_ratio`. */
static void print_comparison(const Benchmark *benchmark, double min_ratio) {
    static const char *const marks[] = {
        [VERDICT_PASS] = "", [VERDICT_UNDECIDED] = "  undecided", [VERDICT_FAIL] = "  TOO SLOW"};
    AUTO(Table) table = table_new("game|task|>this|>other||>ratio|95% interval");
    vector_for (figure, &benchmark->figures) {
        add_names(&table, benchmark, figure);
        table_cell(&table, "%s", speed_text(figure, figure->per_second.value).text);
        table_cell(&table, "%s", speed_text(figure, figure->other_per_second.value).text);
        add_unit(&table, figure);
        table_cell(&table, "%.3f", figure->ratio.value);
        table_cell(&table, "%.3f to %.3f%s%s", figure->ratio.low, figure->ratio.high,
                   marks[comparison_verdict(figure, min_ratio)],
                   figure->same_work ? "" : "  (the builds play different games)");
    }
    table_print(&table, "");
}

enum { ROUNDS_DEFAULT = 9, ROUNDS_TO_COMPARE = 16 };

#define MEASUREMENT_SECONDS_DEFAULT 0.02

static void show_round(size_t round, size_t rounds) {
    fprintf(stderr, "\r\033[Kround %zu of %zu\r", round + 1, rounds);
}

static void clear_progress(const Benchmark *benchmark) {
    if (benchmark->on_round)
        fputs("\033[K", stderr);
}

static bool read_tasks(const char *list, bool tasks[TASK_COUNT], Error *error) {
    for (Task task = 0; task < TASK_COUNT; task++)
        tasks[task] = !list;
    AUTO_FREE char *copy = str_copy(list);
    for (char *rest = copy; rest;) {
        Task task = 0;
        if (!task_find(str_trim(strsep(&rest, ",")), &task, error))
            return FAIL_WITHIN(error, "--only: ");
        tasks[task] = true;
    }
    return true;
}

static bool read_plan(const Args *args, Benchmark *plan, Error *error) {
    *plan = (Benchmark){.game = args_text(args, "game"),
                        .runner = args->runner,
                        .seed = 1,
                        .seconds = MEASUREMENT_SECONDS_DEFAULT,
                        .rounds = args_has(args, "against") ? ROUNDS_TO_COMPARE : ROUNDS_DEFAULT};
    if (!read_tasks(args_text(args, "only"), plan->tasks, error) ||
        !args_threads(args, &plan->threads, error) ||
        !args_count(args, "seed", 0, SEED_MAX, &plan->seed, error) ||
        !args_count(args, "rounds", MEDIAN_VALUES_MIN, COMPARISON_ROUNDS_MAX, &plan->rounds,
                    error) ||
        !args_seconds(args, "time", 0.001, 60, &plan->seconds, error))
        return false;
    if (!args_has(args, "quiet") && print_is_terminal(stderr))
        plan->on_round = show_round;
    return args_has(args, "against") || !args_has(args, "min-ratio") ||
           FAIL_INPUT(error, "--min-ratio needs --against, the build to compare with");
}

/* The last figure is the one with all of the threads. */
static Status run_one_measurement(const Args *args, const Benchmark *benchmark, Error *error) {
    const Figure *figure = vector_last(&benchmark->figures);
    if (benchmark->workloads.count > 1 || figure->task != benchmark->figures.items[0].task) {
        error_set(error, ERROR_INPUT, "--trial needs one --game and one task in --only");
        return status_of(error);
    }
    uint64_t work = 0;
    Measurement measurement;
    if (!args_count(args, "trial", 1, GAMES_MAX, &work, error) ||
        !workload_run(figure->workload, figure->task, figure->threads, work, &measurement, error))
        return status_of(error);
    print_json(comparison_measurement_json(&measurement));
    return STATUS_DONE;
}

static json_t *benchmark_json(const Args *args, const Benchmark *benchmark, const Origin *origin) {
    char uuid[UUID_SIZE];
    origin_new_uuid(uuid);
    json_t *result =
        json_pack("{ss so so}", "uuid", uuid, "label", json_from_text(args_text(args, "label")),
                  "seed", json_from_count(benchmark->seed));
    origin_put(origin, result);
    benchmark_put_build(result);
    json_t *figures = json_array();
    vector_for (figure, &benchmark->figures)
        json_array_append_new(figures, benchmark_figure_json(figure));
    json_put(result, "figures", figures);
    return result;
}

/* The figures are printed even if they cannot be stored. */
static bool store_and_print(const Args *args, const Benchmark *benchmark, const Origin *origin,
                            Store *store, Error *error) {
    json_auto_t *result = benchmark_json(args, benchmark, origin);
    const bool stored = store_save_benchmark(store, result, error);
    if (args_has(args, "json")) {
        print_json(json_incref(result));
        return stored;
    }
    const char *flags = json_text_at(result, "build_flags");
    print_figures(benchmark);
    putchar('\n');
    print_line("%s; %s %s", origin->cpu, json_text_at(result, "compiler"), flags ? flags : "");
    if (stored)
        print_line("Stored as benchmark %" PRIu64 " in %s.", json_count_at(result, "id"),
                   args_database(args));

    return stored;
}

static Status measure(const Args *args, Benchmark *benchmark, Error *error) {
    const Origin origin = origin_current();
    AUTO(Store) *store = args_open_store(args, STORE_CREATE, error);
    const bool measured = store && benchmark_measure(benchmark, error);
    clear_progress(benchmark);
    const bool ok = measured && store_and_print(args, benchmark, &origin, store, error);
    return ok ? STATUS_DONE : status_of(error);
}

static const char *const meanings[] = {
    [VERDICT_PASS] = "PASS: every ratio is at least",
    [VERDICT_UNDECIDED] = "UNDECIDED: add --rounds or --time, as an interval includes",
    [VERDICT_FAIL] = "FAIL: a ratio is below",
};

static json_t *verdict_json(Verdict verdict, double min_ratio) {
    return json_from_text(min_ratio > 0 ? verdict_names[verdict] : NULL);
}

static json_t *comparison_json(const Benchmark *benchmark, const char *other, double min_ratio,
                               Verdict verdict) {
    json_t *figures = json_array();
    vector_for (figure, &benchmark->figures) {
        json_t *row = benchmark_figure_json(figure);
        json_put(row, "other_per_second", json_from_real(figure->other_per_second.value));
        estimate_put(row, "ratio", "ratio", figure->ratio);
        json_put(row, "same_work", json_boolean(figure->same_work));
        json_put(row, "verdict", verdict_json(comparison_verdict(figure, min_ratio), min_ratio));
        json_array_append_new(figures, row);
    }
    return json_pack("{so so so so}", "against", json_from_text(other), "min_ratio",
                     min_ratio > 0 ? json_real(min_ratio) : json_null(), "verdict",
                     verdict_json(verdict, min_ratio), "figures", figures);
}

static Status compare(const Args *args, Benchmark *benchmark, Error *error) {
    const char *other = args_text(args, "against");
    const bool here = !strchr(other, '/') && access(other, F_OK) == 0;
    AUTO_FREE char *program = str_format("%s%s", here ? "./" : "", other);
    double min_ratio = 0;
    const bool ok = args_real(args, "min-ratio", 0.001, 1000, &min_ratio, error) &&
                    comparison_run(benchmark, program, min_ratio, error);
    clear_progress(benchmark);
    if (!ok)
        return status_of(error);
    Verdict worst = VERDICT_PASS;
    vector_for (figure, &benchmark->figures) {
        const Verdict verdict = comparison_verdict(figure, min_ratio);
        worst = verdict > worst ? verdict : worst;
    }
    if (args_has(args, "json")) {
        print_json(comparison_json(benchmark, other, min_ratio, worst));
    } else {
        print_comparison(benchmark, min_ratio);
        putchar('\n');
        print_line("A ratio above 1 means that this build is faster than %s.", other);
        if (min_ratio > 0)
            print_styled(style_of_verdict(worst), "%s %g.", meanings[worst], min_ratio);
    }
    return status_of_verdict(worst);
}

static Status bench_run(const Args *args, Error *error) {
    AUTO(Benchmark) benchmark = {0};
    if (!read_plan(args, &benchmark, error) || !benchmark_open(&benchmark, error))
        return status_of(error);
    interrupt_catch();
    if (args_has(args, "trial"))
        return run_one_measurement(args, &benchmark, error);
    return (args_has(args, "against") ? compare : measure)(args, &benchmark, error);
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
