/* The learning curves of the backgammon net. */
#include "bench/stats/tally.h"
#include "games/backgammon/parts.h"
#include "report/plot/charts.h"

#include <inttypes.h>

enum { TRAININGS_SHOWN = 5, CURVE_POINTS_MAX = 300 };

typedef struct {
    const char *kind, *title, *label;
    Unit unit;
    const char *value; /* its column of training_points; the bounds go by `kind` */
    double even;
} Measure;

static const Measure measures[] = {
    {"points", "The learning curve, in points", "points a game", UNIT_SIGNED, "points_per_game", 0},
    {"score", "The learning curve, in games won", "score", UNIT_SCORE, "score", 0.5},
};

static Plot plot_curve(const ReportData *data, const json_t *training, const Measure *measure) {
    const Phrase file =
        phrase_format("training-%" PRIu64 "-%s", json_count_at(training, "id"), measure->kind);
    AUTO_FREE char *subtitle =
        str_format("exams against %s, with their 95%% band", json_text_at(training, "opponent"));
    Curves curves = {
        .heading = {file, measure->title, subtitle},
        .x = {.label = "games of self-play", .unit = UNIT_COUNT, .from_zero = true},
        .y = {.label = measure->label, .unit = measure->unit},
        .guides = {{"even", measure->even, false}},
    };
    const bool td_has_played = map_find(&data->hues, "td") != NULL;
    curves_add_series(&curves, NULL, td_has_played ? report_data_colour(data, "td") : COLOUR_FIGURE,
                      STROKE_LINE);
    const json_t *curve = json_object_get(training, "curve");
    const size_t count = json_array_size(curve);
    const size_t stride = 1 + count / CURVE_POINTS_MAX;
    for (size_t i = 0; i < count; i++) {
        const json_t *point = json_array_get(curve, i);
        if (i % stride == 0 || i + 1 == count)
            curves_add_point(&curves, (double)json_count_at(point, "games"),
                             estimate_at(point, measure->value, measure->kind));
    }
    return curves_plot(&curves);
}

static void add_training(Page *page, const ReportData *data, const json_t *training) {
    const uint64_t id = json_count_at(training, "id");
    page_group(page, phrase_format("training-%" PRIu64, id),
               phrase_format("Training %" PRIu64, id).text);
    const json_t *curve = json_object_get(training, "curve");
    const json_t *last = json_array_get(curve, json_array_size(curve) - 1);
    Text *html = &page->body;
    text_add(html, "<dl class=facts>");
    html_fact(html, "games of self-play", number_count(json_count_at(last, "games")).text);
    html_fact(html, "time", number_duration(json_real_at(last, "seconds")).text);
    html_fact(html, "status", json_text_at(training, "status"));
    html_fact(html, "weights", json_text_at(training, "weights"));

    html_fact(html, "label", json_text_at(training, "label"));
    text_add(html, "</dl>");

    AUTO(Text) command = {0};
    text_format(&command, "arena train --seed %" PRIu64 " --opponent ",
                json_count_at(training, "seed"));
    text_add_shell_word(&command, json_text_at(training, "opponent"));
    text_format(&command, " --games %" PRIu64, json_count_at(last, "games"));
    AUTO(Text) source = {0};
    html_add(&source, "<p class=note>Less its other flags, which are not stored:</p><pre>%s</pre>",
             text_string(&command));
    for (size_t i = 0; i < COUNT_OF(measures); i++)
        page_add_figure(page, plot_curve(data, training, &measures[i]), &source);
}

void training_section(Page *page, const ReportData *data) {
    page_section(
        page, "training", "Training",
        "The backgammon net learns by playing itself, and now and then sits an exam against a "
        "fixed opponent.");
    const size_t count = json_array_size(data->trainings);
    for (size_t i = 0; i < count && i < TRAININGS_SHOWN; i++)
        add_training(page, data, json_array_get(data->trainings, count - 1 - i));
}
