/* The course of each parameter in the latest tunings, and what the test of the result showed. */
#include "bench/store/experiments.h"
#include "bench/tune/tuner.h"
#include "report/plot/charts.h"
#include "report/sections/sections.h"

#include <inttypes.h>

static Plot plot_parameter(const json_t *tuning, size_t index) {
    const json_t *parameter = json_array_get(json_object_get(tuning, "parameters"), index);
    const char *name = json_text_at(parameter, "name");
    const double start = json_real_at(parameter, "start");
    const Phrase file =
        phrase_format("tuning-%" PRIu64 "-%zu", json_count_at(tuning, "id"), index + 1);
    const Phrase range = phrase_format("tuned between %g and %g", json_real_at(parameter, "min"),
                                       json_real_at(parameter, "max"));
    Curves curves = {.heading = {file.text, name ? name : "", range.text},
                     .x = {.label = "games of tuning", .unit = UNIT_COUNT, .from_zero = true},
                     .y = {.label = "value", .unit = UNIT_PLAIN},
                     .guides = {{"start", start, true}}};
    axis_include(&curves.y, json_real_at(parameter, "min"));
    axis_include(&curves.y, json_real_at(parameter, "max"));
    curves_add_series(&curves, NULL, COLOUR_FIGURE, STROKE_LINE);
    curves_add_point(&curves, 0, estimate_exactly(start));
    const json_t *points = json_object_get(tuning, "points");
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *point = json_array_get(points, i);
        const double value = json_to_real(json_array_get(json_object_get(point, "point"), index));
        curves_add_point(&curves, (double)json_count_at(point, "games"), estimate_exactly(value));
    }
    return curves_plot(&curves);
}

static void add_tuning(Page *page, const json_t *tuning, const Run *test) {
    const uint64_t id = json_count_at(tuning, "id");
    const Part group = page_open_group(page, phrase_format("tuning-%" PRIu64, id).text,
                                       phrase_format("Tuning %" PRIu64, id).text);
    const json_t *points = json_object_get(tuning, "points");
    const json_t *last = json_array_get(points, json_array_size(points) - 1);
    Text *html = &page->body;
    text_add(html, "<dl class=facts>");
    static const char *const facts[] = {"player", "game", "status", "label"};
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (json_text_at(tuning, facts[i]))
            html_part_fact(html, facts[i], json_text_at(tuning, facts[i]));
    html_part_fact(html, "games", number_count(json_count_at(last, "games")).text);
    html_part_fact(html, "against the start", test ? tuner_phrase(test).text : "not tested");
    text_add(html, "</dl>");
    AUTO(Text) source = {0};
    text_format(&source, "<p class=note>From <code>arena tune</code>, with seed %" PRIu64 ".",
                json_count_at(tuning, "seed"));
    if (test)
        text_format(&source, " The test of the result is run %" PRId64 ".", test->id);
    text_add(&source, "</p>");
    for (size_t i = 0; i < json_array_size(json_object_get(tuning, "parameters")); i++)
        page_add_figure(page, plot_parameter(tuning, i), &source);
    page_close(page, group);
}

bool tuning_section(Page *page, const ReportData *data, Error *error) {
    const Part section = page_open_section(
        page, "tuning", "Tuning",
        "A parameter that matters moves and then settles. One that does not also wanders a little, "
        "so only the test against the start shows a gain.");
    for (size_t i = 0; i < json_array_size(data->tunings); i++) {
        const json_t *tuning = json_array_get(data->tunings, i);
        AUTO(Run) *test = NULL;
        if (!store_load_tuning_test(data->store, json_text_at(tuning, "uuid"), &test, error))
            return false;
        add_tuning(page, tuning, test);
    }
    page_close(page, section);
    return true;
}
