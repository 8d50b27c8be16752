#include "cli/views/benchmark_table.h"

#include "base/number.h"
#include "base/table.h"
#include "bench/speed/comparison.h"

#include <math.h>
#include <stdio.h>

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

static void add_names(Table *table, const Benchmark *benchmark, size_t index) {
    const Figure *figure = &benchmark->figures[index];
    const bool new_game = index == 0 || figure[-1].workload != figure->workload;
    table_cell(table, "%s", new_game ? workload_game(figure->workload) : "");
    if (figure->task == TASK_MATCH)
        table_cell(table, "match, %d thread%s", figure->threads, figure->threads == 1 ? "" : "s");
    else
        table_cell(table, "%s", task_name(figure->task));
}

static void add_unit(Table *table, const Figure *figure) {
    if (is_timed_by_call(figure))
        table_cell(table, "ns a call");
    else
        table_cell(table, "%s/s", task_unit(figure->task));
}

void benchmark_table_print(const Benchmark *benchmark) {
    AUTO(Table) table = table_new("game|task|>median||95% interval");
    for (size_t i = 0; i < benchmark->figure_count; i++) {
        const Figure *figure = &benchmark->figures[i];
        const Estimate speed = figure->per_second;
        const bool inverse = is_timed_by_call(figure);
        add_names(&table, benchmark, i);
        table_cell(&table, "%s", speed_text(figure, speed.value).text);
        add_unit(&table, figure);
        table_cell(&table, "%s to %s", speed_text(figure, inverse ? speed.high : speed.low).text,
                   speed_text(figure, inverse ? speed.low : speed.high).text);
    }
    table_print(&table, "");
}

void benchmark_table_print_comparison(const Benchmark *benchmark, double min_ratio) {
    static const char *const marks[] = {
        [VERDICT_PASS] = "", [VERDICT_UNDECIDED] = "  undecided", [VERDICT_FAIL] = "  TOO SLOW"};
    AUTO(Table) table = table_new("game|task|>this|>other||>ratio|95% interval");
    for (size_t i = 0; i < benchmark->figure_count; i++) {
        const Figure *figure = &benchmark->figures[i];
        add_names(&table, benchmark, i);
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
