/* Games a second, and how they grow with threads. */
#include "base/str.h"
#include "bench/stats/tally_json.h"
#include "report/grouping.h"
#include "report/plot/curves.h"
#include "report/plot/rows.h"
#include "report/sections/benchmarks.h"
#include "report/sections/html_parts.h"
#include "report/sections/sections.h"

enum { MATCHES_SHOWN = 12, SCALINGS_SHOWN = 9, THREADS_SHOWN_MAX = 1024 };

static void add_benchmark_rates(Page *page, json_t *matches) {
    Rows rows = {
        .heading = {"benchmark-games", "Games a second in the benchmark",
                    "random players, with every move checked and every game stored"},
        .subject = "game",
        .axis = {.label = "games/s", .unit = UNIT_RATE, .logarithmic = true},
    };
    Text source = {0};
    const char *game = NULL;
    json_t *figures = NULL;
    json_object_foreach (matches, game, figures) {
        const json_t *figure = benchmarks_widest(figures);
        rows_add(&rows, COLOUR_FIGURE, estimate_at(figure, "per_second", "per_second"), "%s, %s",
                 game, phrase_count(json_count_at(figure, "threads"), "thread").text);
        benchmarks_add_source(&source, figure);
    }
    page_add_figure(page, rows_plot(&rows), &source);
    text_free(&source);
}

static void add_match_rates(Page *page, const ReportData *data) {
    if (data->entry_count < 2)
        return;
    Rows rows = {
        .heading = {"match-games", "Games a second in the latest matches", "newest first"},
        .subject = "match",
        .axis = {.label = "games/s", .unit = UNIT_RATE, .logarithmic = true},
    };
    Text source = {0};
    for (size_t i = 0; i < data->entry_count && i < MATCHES_SHOWN; i++) {
        const ReportRun *entry = &data->entries[data->entry_count - 1 - i];
        if (data->game_count > 1 && (i == 0 || entry->game != entry[1].game))
            rows_add_caption(&rows, "%s", data->games[entry->game].spec);
        rows_add(&rows, COLOUR_FIGURE, estimate_exactly(entry->games_per_second), "%s – %s",
                 entry->players[ROLE_A].name, entry->players[ROLE_B].name);
        html_part_run_source(&source, entry);
    }
    page_add_figure(page, rows_plot(&rows), &source);
    text_free(&source);
}

static void add_benchmark_scaling(Curves *curves, json_t *matches, Text *source) {
    const char *game = NULL;
    json_t *figures = NULL;
    json_object_foreach (matches, game, figures) {
        const json_t *first = json_array_get(figures, 0);
        if (json_array_size(figures) < 2 || json_count_at(first, "threads") != 1)
            continue;
        curves_add_series(curves, game, palette_hue(curves->series_count), STROKE_DOTS);
        for (size_t i = 0; i < json_array_size(figures); i++) {
            const json_t *figure = json_array_get(figures, i);
            curves_add_point(curves, (double)json_count_at(figure, "threads"),
                             estimate_exactly(json_real_at(figure, "per_second") /
                                              json_real_at(first, "per_second")));
        }
        benchmarks_add_source(source, first);
    }
}

static uint64_t same_work(const ReportRun *entry) {
    const uint64_t players = entry->players[ROLE_A].identity + entry->players[ROLE_B].identity;
    return hash_string(hash_add(hash_add(entry->conditions, players), entry->games),
                       entry->origin.cpu);
}

/* Matches that differ only in their threads; the latest at each number counts. */
static void add_match_scaling(Curves *curves, const ReportData *data, const KeyedRun *group,
                              size_t size, Text *source) {
    const ReportRun *by_threads[THREADS_SHOWN_MAX + 1] = {0};
    bool several = false;
    for (size_t i = 0; i < size; i++) {
        const ReportRun *entry = group[i].entry;
        if (entry->threads > 0 && entry->threads <= THREADS_SHOWN_MAX) {
            by_threads[entry->threads] = entry;
            several |= entry->threads > 1;
        }
    }
    const ReportRun *single = by_threads[1];
    if (!single || !several)
        return;
    char *name = str_format("%s – %s, %s", single->players[ROLE_A].name,
                            single->players[ROLE_B].name, data->games[single->game].spec);
    curves_add_series(curves, name, palette_hue(curves->series_count), STROKE_DOTS);
    free(name);
    for (size_t threads = 1; threads <= THREADS_SHOWN_MAX; threads++) {
        const ReportRun *entry = by_threads[threads];
        if (!entry)
            continue;
        curves_add_point(curves, (double)threads,
                         estimate_exactly(entry->games_per_second / single->games_per_second));
        html_part_run_source(source, entry);
    }
}

static void add_scaling(Page *page, const ReportData *data, json_t *matches) {
    Curves curves = {
        .heading = {"scaling", "Scaling with threads",
                    "games a second, against those on one thread"},
        .x = {.label = "threads", .unit = UNIT_COUNT},
        .y = {.label = "speed-up (times)", .unit = UNIT_RATE},
    };
    Text source = {0};
    add_benchmark_scaling(&curves, matches, &source);
    KeyedRun *keyed = grouping_sort(data, same_work);
    for (size_t start = 0, size = 0;
         start < data->entry_count && curves.series_count < SCALINGS_SHOWN; start += size) {
        size = grouping_size(data, keyed, start);
        add_match_scaling(&curves, data, keyed + start, size, &source);
    }
    free(keyed);
    if (curves.point_count > 0) {
        const double most = curves.x.high;
        curves_add_series(&curves, "in proportion", COLOUR_NEUTRAL, STROKE_FAINT);
        curves_add_point(&curves, 1, estimate_exactly(1));
        curves_add_point(&curves, most, estimate_exactly(most));
    }
    page_add_figure(page, curves_plot(&curves), &source);
    text_free(&source);
}

void throughput_add(Page *page, const ReportData *data) {
    const Part group = page_open_group(page, "throughput", "Games a second");
    json_t *matches = benchmarks_latest(data, "match");
    add_benchmark_rates(page, matches);
    add_scaling(page, data, matches);
    add_match_rates(page, data);
    json_decref(matches);
    page_close(page, group);
}
