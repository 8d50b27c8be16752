/* Speed: of whole matches, of each game's move generator, and what the players' time buys. */
#include "engine/referee/entrant.h"
#include "report/plot/charts.h"
#include "report/sections/sections.h"

enum { THINKERS_SHOWN = 60, MATCHES_SHOWN = 12, SCALINGS_SHOWN = 9, THREADS_SHOWN_MAX = 1024 };

/* ---- Games a second ---- */

static const Axis rate_axis = {"games/s", UNIT_RATE, .logarithmic = true};

/* The rows of one benchmark for one game and task, from the fewest threads to the most. */
typedef struct {
    const json_t *fewest, *most;
    size_t first, count; /* among the report's */
} Figures;

/* Each game's latest Figures for `task`. */
static Map latest_figures(const ReportData *data, const char *task) {
    Map games = {0};
    for (size_t i = 0; i < json_array_size(data->benchmarks); i++) {
        const json_t *row = json_array_get(data->benchmarks, i);
        if (!str_equal(json_text_at(row, "task"), task))
            continue;
        Figures *figures = map_at(&games, json_text_at(row, "game"), Figures);
        if (json_count_at(figures->fewest, "benchmark") != json_count_at(row, "benchmark"))
            *figures = (Figures){.fewest = row, .first = i};
        figures->most = row;
        figures->count++;
    }
    return games;
}

static void add_benchmark(Page *page, const Map *games, const char *key, Heading heading,
                          Axis axis) {
    Rows rows = {heading, "game", .axis = axis};
    AUTO(Text) source = {0};
    vector_for (game, games) {
        const json_t *figure = ((const Figures *)game->value)->most;
        rows_add(&rows, COLOUR_FIGURE, estimate_at(figure, key, key), "%s, %s", game->key,
                 phrase_count(json_count_at(figure, "threads"), "thread").text);
        source_add_benchmark(&source, figure);
    }
    page_add_figure(page, rows_plot(&rows), &source);
}

static void add_match_rates(Page *page, const ReportData *data) {
    if (data->entries.count < 2)
        return;
    const Heading heading = {
        {"match-games"}, "Games a second in the latest matches", "newest first"};
    Rows rows = {heading, "match", .axis = rate_axis};
    AUTO(Text) source = {0};
    for (size_t i = 0; i < data->entries.count && i < MATCHES_SHOWN; i++) {
        const ReportRun *entry = &data->entries.items[data->entries.count - 1 - i];
        if (data->games.count > 1 && (i == 0 || entry->game != entry[1].game))
            rows_add_caption(&rows, "%s", entry->game);
        rows_add(&rows, COLOUR_FIGURE, estimate_exactly(entry->games_per_second), "%s – %s",
                 entry->players[ROLE_A]->name, entry->players[ROLE_B]->name);
        source_add_run(&source, entry);
    }
    page_add_figure(page, rows_plot(&rows), &source);
}

static void add_benchmark_scaling(Curves *curves, const ReportData *data, const MapEntry *game,
                                  Text *source) {
    const Figures *figures = game->value;
    if (figures->count < 2 || json_count_at(figures->fewest, "threads") != 1)
        return;
    curves_add_series(curves, game->key, palette_hue(curves->series.count), STROKE_DOTS);
    for (size_t i = 0; i < figures->count; i++) {
        const json_t *figure = json_array_get(data->benchmarks, figures->first + i);
        curves_add_point(curves, (double)json_count_at(figure, "threads"),
                         estimate_exactly(json_real_at(figure, "per_second") /
                                          json_real_at(figures->fewest, "per_second")));
    }
    source_add_benchmark(source, figures->fewest);
}

static uint64_t same_work(const ReportRun *entry) {
    const uint64_t players = entry->players[ROLE_A]->identity + entry->players[ROLE_B]->identity;
    return hash_string(hash_add(hash_add(entry->conditions, players), entry->games),
                       entry->origin.cpu);
}

/* Matches that differ only in their threads; the latest at each number counts. */
static void add_match_scaling(Curves *curves, const RunGroup *group, Text *source) {
    const ReportRun *latest[THREADS_SHOWN_MAX + 1] = {0}; /* by their threads */
    bool several = false;
    vector_for (entry, group) {
        const int threads = (*entry)->threads;
        latest[threads > 0 && threads <= THREADS_SHOWN_MAX ? threads : 0] = *entry;
        several |= threads > 1;
    }
    const ReportRun *single = latest[1];
    if (!single || !several)
        return;
    AUTO_FREE char *name = str_format("%s – %s, %s", single->players[ROLE_A]->name,
                                      single->players[ROLE_B]->name, single->game);
    curves_add_series(curves, name, palette_hue(curves->series.count), STROKE_DOTS);
    for (int threads = 1; threads <= THREADS_SHOWN_MAX; threads++) {
        if (!latest[threads])
            continue;
        const double speed_up = latest[threads]->games_per_second / single->games_per_second;
        curves_add_point(curves, threads, estimate_exactly(speed_up));
        source_add_run(source, latest[threads]);
    }
}

static void add_scaling(Page *page, const ReportData *data, const Map *matches) {
    const Heading heading = {
        {"scaling"}, "Scaling with threads", "games a second, against one thread"};
    Curves curves = {heading, .x = {.label = "threads", .unit = UNIT_COUNT},
                     .y = {.label = "speed-up (times)", .unit = UNIT_RATE}};
    AUTO(Text) source = {0};
    vector_for (game, matches)
        add_benchmark_scaling(&curves, data, game, &source);
    AUTO(RunGroups) groups = run_groups(data, same_work);
    vector_for (group, &groups)
        if (curves.series.count < SCALINGS_SHOWN)
            add_match_scaling(&curves, group->value, &source);
    if (curves.points.count > 0) {
        const double most = curves.x.high;
        curves_add_series(&curves, "in proportion", COLOUR_NEUTRAL, STROKE_FAINT);
        curves_add_point(&curves, 1, estimate_exactly(1));
        curves_add_point(&curves, most, estimate_exactly(most));
    }
    page_add_figure(page, curves_plot(&curves), &source);
}

/* ---- Where the time goes ---- */

static Plot plot_generator_spread(const ReportGame *game) {
    const Heading heading = {phrase_format("%s-generator-spread", game->key.text),
                             "Time to list the legal moves", game->spec};
    Curves curves = {
        heading, .x = {.label = "time a position", .unit = UNIT_NANOSECONDS, .logarithmic = true},
        .y = {.label = "positions sampled", .unit = UNIT_COUNT, .from_zero = true}};
    curves_add_histogram(&curves, &game->own.timing.generator, TIMING_TICKS_PER_NS);
    return curves_plot(&curves);
}

static Plot plot_generator_sizes(const ReportGame *game) {
    const TimeSum *sums = game->own.timing.by_size;
    const Heading heading = {phrase_format("%s-generator-sizes", game->key.text),
                             "Listing time, by the number of moves", game->spec};
    Curves curves = {
        heading, .x = {.label = "legal moves in the position", .unit = UNIT_RATE},
        .y = {.label = "mean time a position", .unit = UNIT_NANOSECONDS, .from_zero = true}};
    curves_add_series(&curves, NULL, COLOUR_FIGURE, STROKE_DOTS);
    for (const TimeSum *sum = sums; sum < sums + TIMING_SIZE_CLASSES; sum++)
        if (sum->count > 0)
            curves_add_point(&curves, sum->moves / (double)sum->count,
                             estimate_exactly(sum->nanoseconds / (double)sum->count));
    curves.x.logarithmic = curves.y.logarithmic = curves.x.high > 60 && curves.y.low > 0;
    return curves_plot(&curves);
}

/* A move quicker than the clock can tell is put at a nanosecond. */
static void add_thinker(Curves *curves, const Standing *player) {
    if (player->time.count > 0)
        curves_add_point(curves, fmax(1, standing_move_time(player)), player->elo);
}

/* The built-in strategy that the player is, or NULL if it is anything more than that. */
static const Strategy *plain_strategy(const Standing *player) {
    const char *spec = player->version->spec;
    const bool is_plain = str_equal(player->version->name, spec) && !strstr(spec, "noise=");
    const Strategy *strategy = is_plain ? strategy_of_spec(spec) : NULL;
    return strategy && !strategy->argument ? strategy : NULL;
}

static Plot plot_thought(const ReportData *data, const ReportGame *game) {
    const Heading heading = {phrase_format("%s-thought", game->key.text),
                             "What thinking longer buys", game->spec};
    Curves curves = {
        heading, .x = {.label = "mean time a move", .unit = UNIT_NANOSECONDS, .logarithmic = true},
        .y = {.label = "rating (Elo)", .unit = UNIT_ELO}};
    const Standing *players = game->pooled->players.items;
    size_t count = 0; /* only one group's ratings can be compared */
    while (count < game->pooled->players.count && count < THINKERS_SHOWN &&
           players[count].group == 0)
        count++;
    for (size_t i = 0; i < count; i++) {
        const Strategy *strategy = plain_strategy(&players[i]); /* its settings are joined */
        size_t next = strategy ? i + 1 : count;
        while (next < count && plain_strategy(&players[next]) != strategy)
            next++;
        if (next == count)
            continue;
        curves_add_series(&curves, NULL, COLOUR_NEUTRAL, STROKE_FAINT);
        add_thinker(&curves, &players[i]);
        add_thinker(&curves, &players[next]);
    }
    for (size_t i = 0; i < count; i++) {
        curves_add_series(&curves, players[i].version->title,
                          report_data_colour(data, players[i].version->name), STROKE_DOTS);
        add_thinker(&curves, &players[i]);
    }
    return curves_plot(&curves);
}

static void add_game(Page *page, const ReportData *data, const ReportGame *game) {
    page_group(page, phrase_format("speed-%s", game->key.text), game->spec);
    AUTO(Text) source = source_of_game(data, game);
    page_add_figure(page, plot_generator_spread(game), &source);
    page_add_figure(page, plot_generator_sizes(game), &source);
    page_add_figure(page, plot_thought(data, game), &source);
    const GeneratorTime time = timing_generator(&game->own.timing);
    if (time.samples == 0)
        return;
    Text *html = &page->body;
    text_add(html, "<aside><h4>The move generator</h4><dl class='facts large'>");
    html_fact(html, "mean time", unit_phrase(UNIT_NANOSECONDS, time.mean).text);
    html_fact(html, "median", unit_phrase(UNIT_NANOSECONDS, time.median).text);
    html_fact(html, "99% within", unit_phrase(UNIT_NANOSECONDS, time.p99).text);
    html_fact(html, "moves a position", phrase_rate(time.moves).text);
    html_fact(html, "positions timed", number_count(time.samples).text);
    html_add(html, "</dl><p class=note>On %s, with a warm cache.</p></aside>\n",
             game->latest->origin.cpu);
}

/* ---- The section ---- */

void performance_section(Page *page, const ReportData *data) {
    page_section(page, "performance", "Performance",
                 "How fast the games go, and where the time is spent. Moves and their generation"
                 " are timed in a sample of the positions of each match.");
    AUTO(Map) matches = latest_figures(data, "match");
    AUTO(Map) generators = latest_figures(data, "generate");
    const char *how = "random players, with every move checked and every game stored";
    page_group(page, (Phrase){"throughput"}, "Games a second");
    add_benchmark(page, &matches, "per_second",
                  (Heading){{"benchmark-games"}, "Games a second in the benchmark", how},
                  rate_axis);
    add_benchmark(
        page, &generators, "nanoseconds",
        (Heading){{"benchmark-moves"}, "Time to list the legal moves", "in the benchmark"},
        (Axis){"time a position", UNIT_NANOSECONDS, .logarithmic = true});
    add_scaling(page, data, &matches);
    add_match_rates(page, data);
    vector_for (game, &data->games)
        if (game->is_plotted)
            add_game(page, data, game);
}
