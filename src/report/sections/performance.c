/* Speed: of whole matches, of each game's move generator, and what the players' time buys. */
#include "base/str.h"
#include "engine/referee/strategy_registry.h"
#include "report/html.h"
#include "report/plot/curves.h"
#include "report/sections/benchmarks.h"
#include "report/sections/html_parts.h"
#include "report/sections/sections.h"

#include <math.h>

enum { THINKERS_SHOWN = 60 };

static double bucket_nanoseconds(size_t bucket) {
    return (double)histogram_floor(bucket) / TIMING_TICKS_PER_NS;
}

/* Buckets are gathered into bars that are about equally wide on a logarithmic axis. */
static double bar_of(size_t bucket, double bars_a_doubling) {
    return floor(bars_a_doubling * log2((double)histogram_floor(bucket) + 0.5));
}

static Plot plot_generator_spread(const ReportGame *game) {
    const Histogram *histogram = &game->timing.generator;
    if (timing_generator(&game->timing).samples == 0)
        return (Plot){0};
    const Phrase file = phrase_format("%s-generator-spread", game->key.text);
    Curves curves = {
        .heading = {file.text, "Time to list the legal moves", game->spec},
        .x = {.label = "time a position", .unit = UNIT_NANOSECONDS, .logarithmic = true},
        .y = {.label = "positions sampled", .unit = UNIT_COUNT, .from_zero = true},
    };
    curves_add_series(&curves, NULL, COLOUR_FIGURE, STROKE_BARS);
    const double doublings =
        log2((histogram_quantile(histogram, 1) + 1) / (histogram_quantile(histogram, 0) + 1));
    const double bars = doublings < 4 ? 8 : doublings < 10 ? 4 : 2; /* for each doubling */
    uint64_t count = histogram->counts[0];
    for (size_t start = 1, bucket = 1; bucket < HISTOGRAM_BUCKETS; bucket++) {
        count += histogram->counts[bucket];
        if (bar_of(bucket + 1, bars) == bar_of(start, bars))
            continue;
        if (count > 0)
            curves_add_bar(&curves, bucket_nanoseconds(start), bucket_nanoseconds(bucket + 1),
                           (double)count);
        count = 0;
        start = bucket + 1;
    }
    return curves_plot(&curves);
}

static Plot plot_generator_sizes(const ReportGame *game) {
    const Phrase file = phrase_format("%s-generator-sizes", game->key.text);
    const TimeSum *sums = game->timing.by_size;
    Curves curves = {
        .heading = {file.text, "Listing time, by the number of moves", game->spec},
        .x = {.label = "legal moves in the position", .unit = UNIT_RATE},
        .y = {.label = "mean time a position", .unit = UNIT_NANOSECONDS, .from_zero = true},
    };
    curves_add_series(&curves, NULL, COLOUR_FIGURE, STROKE_DOTS);
    for (const TimeSum *sum = sums; sum < sums + TIMING_SIZE_CLASSES; sum++)
        if (sum->count > 0)
            curves_add_point(&curves, sum->moves / (double)sum->count,
                             estimate_exactly(sum->nanoseconds / (double)sum->count));
    curves.x.logarithmic = curves.y.logarithmic = curves.x.high > 60 && curves.y.low > 0;
    return curves_plot(&curves);
}

/* A move quicker than the clock can tell is put at a nanosecond. */
static double move_nanoseconds(const Standing *player) {
    return player->time.count ? fmax(1, player->time.nanoseconds / (double)player->time.count)
                              : NAN;
}

/* The built-in strategy that the player is, or NULL if it is anything more than that. */
static const Strategy *plain_strategy(const Standing *player) {
    if (!str_equal(player->name, player->spec) || strstr(player->spec, "noise="))
        return NULL;
    const size_t length = strcspn(player->spec, ":");
    for (const Strategy *const *each = strategy_registry; *each; each++)
        if (strncmp((*each)->name, player->spec, length) == 0 && !(*each)->name[length])
            return (*each)->argument ? NULL : *each;
    return NULL;
}

static Plot plot_thought(const ReportData *data, const ReportGame *game) {
    const Phrase file = phrase_format("%s-thought", game->key.text);
    Curves curves = {
        .heading = {file.text, "What thinking longer buys", game->spec},
        .x = {.label = "mean time a move", .unit = UNIT_NANOSECONDS, .logarithmic = true},
        .y = {.label = "rating (Elo)", .unit = UNIT_ELO},
    };
    const Standing *players = game->standings.players;
    size_t count = 0; /* only one group's ratings can be compared */
    while (count < game->standings.player_count && count < THINKERS_SHOWN &&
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
        curves_add_point(&curves, move_nanoseconds(&players[i]), players[i].elo);
        curves_add_point(&curves, move_nanoseconds(&players[next]), players[next].elo);
    }
    for (size_t i = 0; i < count; i++) {
        curves_add_series(&curves, report_data_title(game, players[i].name, players[i].fingerprint),
                          report_data_colour(data, players[i].name), STROKE_DOTS);
        curves_add_point(&curves, move_nanoseconds(&players[i]), players[i].elo);
    }
    return curves_plot(&curves);
}

static void add_generator_facts(Text *html, const ReportGame *game) {
    const GeneratorTime time = timing_generator(&game->timing);
    if (time.samples == 0)
        return;
    text_add(html, "<aside><h4>The move generator</h4><dl class='facts large'>");
    html_part_fact(html, "mean time", unit_phrase(UNIT_NANOSECONDS, time.mean).text);
    html_part_fact(html, "median", unit_phrase(UNIT_NANOSECONDS, time.median).text);
    html_part_fact(html, "99% within", unit_phrase(UNIT_NANOSECONDS, time.p99).text);
    html_part_fact(html, "moves a position", phrase_rate(time.moves).text);
    html_part_fact(html, "positions timed", number_count(time.samples).text);
    html_add(html, "</dl><p class=note>On %s, with a warm cache.</p></aside>\n",
             game->latest->origin.cpu);
}

static void add_game(Page *page, const ReportData *data, const ReportGame *game) {
    const Part group =
        page_open_group(page, phrase_format("speed-%s", game->key.text).text, game->spec);
    Text source = {0};
    html_part_game_source(&source, data, game);
    page_add_figure(page, plot_generator_spread(game), &source);
    page_add_figure(page, plot_generator_sizes(game), &source);
    page_add_figure(page, plot_thought(data, game), &source);
    add_generator_facts(&page->body, game);
    text_free(&source);
    page_close(page, group);
}

static void add_speed(Text *html, const char *game, double rate, uint64_t threads, double call) {
    html_add(html, "<tr><td>%s<td class=n>%s <small>on %s</small><td class=n>%s\n", game,
             phrase_rate(rate).text, phrase_count(threads, "thread").text,
             isnan(call) ? "not timed" : unit_phrase(UNIT_NANOSECONDS, call).text);
}

static void add_match_speeds(Text *html, const ReportData *data) {
    if (data->game_count == 0)
        return;
    text_add(html, "<div class=card><h3>Speed in the matches</h3>");
    html_begin_table(html, "game|>games/s, at best|>listing moves");
    for (size_t i = 0; i < data->game_count; i++) {
        const ReportGame *game = &data->games[i];
        const ReportRun *fastest = game->latest;
        for (const ReportRun *entry = data->entries; entry < game->latest; entry++)
            if (entry->game == i && entry->games_per_second > fastest->games_per_second)
                fastest = entry;
        add_speed(html, game->spec, fastest->games_per_second, (uint64_t)fastest->threads,
                  timing_generator(&game->timing).mean);
    }
    html_end_table(html);
    text_add(html, "</div>\n");
}

static void add_benchmark_speeds(Text *html, const ReportData *data) {
    json_t *matches = benchmarks_latest(data, "match");
    json_t *generators = benchmarks_latest(data, "generate");
    if (json_object_size(matches) > 0) {
        text_add(html, "<div class=card><h3>Speed in the benchmark</h3>");
        html_begin_table(html, "game|>random games/s|>listing moves");
        const char *game = NULL;
        json_t *figures = NULL;
        json_object_foreach (matches, game, figures) {
            const json_t *widest = benchmarks_widest(figures);
            add_speed(
                html, game, json_real_at(widest, "per_second"), json_count_at(widest, "threads"),
                json_real_at(json_array_get(json_object_get(generators, game), 0), "nanoseconds"));
        }
        html_end_table(html);
        text_add(html, "</div>\n");
    }
    json_decref(matches);
    json_decref(generators);
}

void performance_section(Page *page, const ReportData *data) {
    const Part section = page_open_section(
        page, "performance", "Performance",
        "How fast the games go, and where the time is spent. Moves and their generation are timed "
        "in a sample of the positions of each match.");
    Text cards = {0};
    add_match_speeds(&cards, data);
    add_benchmark_speeds(&cards, data);
    if (cards.length > 0)
        text_format(&page->body, "<div class=cards>%s</div>", cards.bytes);
    text_free(&cards);
    throughput_add(page, data);
    for (size_t i = 0; i < data->game_count; i++)
        if (report_data_is_plotted(data, &data->games[i]))
            add_game(page, data, &data->games[i]);
    page_close(page, section);
}
