#include "report/gate_plots.h"

#include "base/str.h"
#include "report/plot/curves.h"
#include "report/plot/gnuplot.h"

enum { TRACE_SPAN = 30 }; /* the first games' wide interval would flatten the rest */

/* The trace holds only the score, so a check of points is shown by the course of its test. */
static void add_course(Curves *curves, const CheckResult *check) {
    const Run *run = check->run;
    const bool of_score = check->metric == METRIC_SCORE;
    const SprtBounds bounds = sprt_bounds(run->spec.test.alpha, run->spec.test.beta);
    curves->x = (Axis){.label = "games played", .unit = UNIT_COUNT, .from_zero = true};
    curves->y = of_score ? (Axis){.label = "score, in its 95% band", .unit = UNIT_SCORE}
                         : (Axis){.label = "log-likelihood ratio", .unit = UNIT_SIGNED};
    curves->guides[0] = of_score ? (Guide){"threshold", check->threshold, true}
                                 : (Guide){"pass", bounds.upper, true};
    curves->guides[1] = of_score
                            ? (Guide){"a margin weaker", check->threshold - check->margin, true}
                            : (Guide){"fail", bounds.lower, true};
    curves_add_series(curves, NULL, palette_hue(0), STROKE_LINE);
    for (size_t i = 0; run->trace_count > 1 && i <= run->trace_count; i++) {
        const TracePoint point = i < run->trace_count ? run->trace[i] : run_trace_point(run);
        if (point.games * TRACE_SPAN >= run->tally.games)
            curves_add_point(curves, (double)point.games,
                             of_score ? (Estimate){point.score, point.low, point.high}
                                      : estimate_exactly(point.ratio));
    }
}

static void add_slowdown(Curves *curves, const CheckResult *check) {
    static const char *const categories[] = {"time a move"};
    const Estimate more = check->measured;
    curves->categories = categories;
    curves->category_count = COUNT_OF(categories);
    curves->x = (Axis){.label = "with its 95% interval", .unit = UNIT_COUNT};
    curves->y = (Axis){.label = "as a share of the opponent's", .unit = UNIT_SHARE};
    curves->guides[0] = (Guide){"as quick", 1, true};
    curves->guides[1] = (Guide){"a margin slower", 1 + check->margin, true};
    curves_add_series(curves, NULL, palette_hue(0), STROKE_DOTS);
    curves_add_point(curves, 0, (Estimate){1 + more.value, 1 + more.low, 1 + more.high});
}

static Plot plot_check(const CheckResult *check, size_t row) {
    const Run *run = check->run;
    const Phrase name = phrase_format("check-%zu", row);
    char *title = str_format("%s: %s", check->name, verdict_names[check->verdict]);
    char *subtitle = str_format("%s against %s, %s", run_player_name(run, ROLE_A),
                                run_player_name(run, ROLE_B), run->spec.game);
    Curves curves = {.heading = {name.text, title, subtitle}};
    (check->of_speed ? add_slowdown : add_course)(&curves, check);
    const Plot plot = curves_plot(&curves);
    free(title);
    free(subtitle);
    return plot;
}

bool gate_plots_save(const CheckList *checks, const char *markdown, Error *error) {
    Plot *plots = memory_new(checks->count, sizeof *plots);
    size_t count = 0;
    for (size_t i = 0; i < checks->count; i++) {
        plots[count] = plot_check(&checks->items[i], i + 1);
        count += plots[count].data.length > 0;
    }
    const char *dot = strrchr(markdown, '.');
    const size_t stem =
        dot && str_same_name(dot, ".md") ? (size_t)(dot - markdown) : strlen(markdown);
    char *folder = str_format("%.*s-plots", (int)stem, markdown);
    const bool ok = gnuplot_draw(plots, count, folder, true, error);
    for (size_t i = 0; i < count; i++)
        plot_free(&plots[i]);
    free(plots);
    free(folder);
    return ok;
}
