/* Speed: of whole matches, of each game's move generator, and what the players' time buys. */
#include "base/str.h"
#include "engine/strategies/registry.h"
#include "report/plot/curves.h"
#include "report/sections/pieces.h"
#include "report/sections/sections.h"
#include "report/sections/throughput.h"

#include <math.h>

enum { TIME_BARS = 40 };

static double bucket_nanoseconds(size_t bucket) {
    return (double)histogram_floor(bucket) / TIMING_TICKS_PER_NS;
}

/* A bar covers a number of buckets that divides a doubling, so that all are alike on the axis. */
static Plot plot_generator_spread(const SurveyGame *game) {
    const Histogram *histogram = &game->timing.generator;
    const GeneratorTime time = timing_generator(&game->timing);
    if (time.samples == 0)
        return (Plot){0};
    char *subtitle = str_format("%s: median %s, and 99%% within %s, of %s", game->spec,
                                unit_phrase(UNIT_NANOSECONDS, time.median).text,
                                unit_phrase(UNIT_NANOSECONDS, time.p99).text,
                                name_count(time.samples, "position").text);
    const Name file = name_format("%s-generator-spread", game->key.text);
    Curves curves = {
        .heading = {file.text, "Time to list the legal moves", subtitle},
        .x = {.label = "time a position", .unit = UNIT_NANOSECONDS, .logarithmic = true},
        .y = {.label = "positions", .unit = UNIT_COUNT, .from_zero = true},
    };
    curves_add_series(&curves, NULL, COLOUR_FIGURE, STROKE_BARS);
    const size_t spread = histogram_bucket((uint32_t)histogram_quantile(histogram, 1)) -
                          histogram_bucket((uint32_t)histogram_quantile(histogram, 0));
    size_t width = 2;
    while (spread > width * TIME_BARS)
        width *= 2;
    for (size_t bucket = 0; bucket + width <= HISTOGRAM_BUCKETS; bucket += width) {
        uint64_t count = 0;
        for (size_t i = 0; i < width; i++)
            count += histogram->counts[bucket + i];
        if (count > 0)
            curves_add_bar(&curves, bucket_nanoseconds(bucket ? bucket : 1),
                           bucket_nanoseconds(bucket + width), (double)count);
    }
    const Plot plot = curves_plot(&curves);
    free(subtitle);
    return plot;
}

static Plot plot_generator_sizes(const SurveyGame *game) {
    const Name file = name_format("%s-generator-sizes", game->key.text);
    const TimeSum *sums = game->timing.by_size;
    Curves curves = {
        .heading = {file.text, "That time, by the number of moves", game->spec},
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

/* Whether they are one built-in strategy with different options. */
static bool are_kin(const Standing *a, const Standing *b) {
    const size_t length = strcspn(a->spec, ":");
    const Strategy *strategy = NULL;
    for (size_t i = 0; strategy_registry[i]; i++)
        if (strlen(strategy_registry[i]->name) == length &&
            strncmp(strategy_registry[i]->name, a->spec, length) == 0)
            strategy = strategy_registry[i];
    return strategy && !strategy->argument && strcspn(b->spec, ":") == length &&
           strncmp(a->spec, b->spec, length) == 0;
}

static Plot plot_thought(const Survey *survey, const SurveyGame *game) {
    const Name file = name_format("%s-thought", game->key.text);
    Curves curves = {
        .heading = {file.text, "What thinking longer buys", game->spec},
        .x = {.label = "mean time a move", .unit = UNIT_NANOSECONDS, .logarithmic = true},
        .y = {.label = "rating (Elo)", .unit = UNIT_ELO},
    };
    const Standing *players = game->standings.players;
    size_t count = 0; /* only one group's ratings can be compared */
    while (count < game->standings.player_count && players[count].group == 0)
        count++;
    for (size_t i = 0; i < count; i++) {
        size_t next = i + 1;
        while (next < count && !are_kin(&players[i], &players[next]))
            next++;
        if (next == count)
            continue;
        curves_add_series(&curves, NULL, COLOUR_NEUTRAL, STROKE_FAINT);
        curves_add_point(&curves, move_nanoseconds(&players[i]), players[i].elo);
        curves_add_point(&curves, move_nanoseconds(&players[next]), players[next].elo);
    }
    for (size_t i = 0; i < count; i++) {
        curves_add_series(&curves, survey_title(game, players[i].name, players[i].fingerprint),
                          survey_colour(survey, players[i].name), STROKE_DOTS);
        curves_add_point(&curves, move_nanoseconds(&players[i]), players[i].elo);
    }
    return curves_plot(&curves);
}

static void add_game(Page *page, const Survey *survey, const SurveyGame *game) {
    const Part group =
        page_open_group(page, name_format("speed-%s", game->key.text).text, game->spec);
    Text source = {0};
    html_add(&source, "<p class=note>Last timed on %s.</p>", game->latest->origin.cpu);
    piece_game_source(&source, survey, game);
    page_add_figure(page, plot_generator_spread(game), &source);
    page_add_figure(page, plot_generator_sizes(game), &source);
    page_add_figure(page, plot_thought(survey, game), &source);
    text_free(&source);
    page_close(page, group);
}

void performance_section(Page *page, const Survey *survey) {
    const Part section = page_open_section(
        page, "performance", "Performance",
        "How fast the games go, and where the time is spent. Moves and their generation are timed "
        "in a sample of the positions of each match.");
    throughput_add(page, survey);
    for (size_t i = 0; i < survey->game_count; i++)
        add_game(page, survey, &survey->games[i]);
    page_close(page, section);
}
