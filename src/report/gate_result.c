#include "report/gate_result.h"

#include "base/utf8.h"
#include "report/page.h"
#include "report/plot/charts.h"

#define JUNIT_START "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\""
#define JUNIT_END "  </testsuite>\n</testsuites>\n"

#define MARKDOWN_START "### Strength gate: "

const FileKind gate_junit_file = {"a JUnit report", .start = "<*<testsuite"};
const FileKind gate_markdown_file = {"a gate's Markdown", .start = MARKDOWN_START};

void gate_describe_check(const CheckResult *check, Text *text) {
    text_format(text, "%s; threshold %s; %s", check->measure.text, check->demand.text,
                phrase_count(check->games, "game").text);
    text_add_clause(text, "%s", check->note);
}

void gate_add_check(Table *table, const CheckResult *check) {
    table_cells(table, verdict_names[check->verdict], check->name, check->measure.text,
                check->demand.text, number_count(check->games).text);
}

/* ---- JUnit ---- */

/* A check of speed plays no games of its own. */
static double seconds_of(const CheckResult *check) {
    return check->of_speed ? 0 : check->run->seconds;
}

static void write_case(const CheckResult *check, Text *xml) {
    /* An undecided check stops the build, so it must not show as a mere skip. */
    static const char *const elements[] = {[VERDICT_PASS] = "system-out",
                                           [VERDICT_UNDECIDED] = "failure",
                                           [VERDICT_ERROR] = "error",
                                           [VERDICT_FAIL] = "failure"};
    AUTO(Text) story = {0};
    text_format(&story, "%s: ", verdict_names[check->verdict]);
    gate_describe_check(check, &story);
    text_add_clause(&story, "%s", check->caveat);
    const char *element = elements[check->verdict];
    html_add(xml, "    <testcase classname=\"%s\" name=\"%s\" time=\"%.3f\">\n      <%s",
             check->run->plan.game, check->name, seconds_of(check), element);
    if (check->verdict != VERDICT_PASS) {
        html_add(xml, " type=\"%s\" message=\"%s\"", verdict_names[check->verdict], story.bytes);
        text_format(&story, "; %s with: %s", plan_rerun_verb(&check->run->plan), check->command);
    }
    html_add(xml, ">%s</%s>\n    </testcase>\n", story.bytes, element);
}

void gate_write_junit(const Suite *gate, const CheckList *checks, Text *xml) {
    size_t counts[VERDICT_FAIL + 1] = {0};
    double seconds = 0;
    vector_for (check, checks) {
        counts[check->verdict]++;
        seconds += seconds_of(check);
    }
    html_add(xml, JUNIT_START "%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\">\n",
             gate->path ? gate->path : "arena gate", checks->count,
             counts[VERDICT_FAIL] + counts[VERDICT_UNDECIDED], counts[VERDICT_ERROR], seconds);
    vector_for (check, checks)
        write_case(check, xml);
    text_add(xml, JUNIT_END);
}

/* ---- Markdown ---- */

static void write_checks(const CheckList *checks, Text *markdown) {
    AUTO(Table) table = table_new("Verdict|Check|~Measured (95% interval)|~Threshold|>Games|Note");
    vector_for (check, checks) {
        gate_add_check(&table, check);
        table_cell(&table, "%s%s%s", check->note, *check->note && *check->caveat ? "; " : "",
                   check->caveat);
        if (check->verdict != VERDICT_PASS)
            table_last_row(&table, 0)->markup = str_format("**%s**", verdict_names[check->verdict]);
    }
    table_write_markdown(&table, markdown);
}

/* Each pairing once, since a check's name need not say who played. */
static void write_players(const CheckList *checks, Text *markdown) {
    AUTO(Map) listed = {0};
    text_add_char(markdown, '\n');
    vector_for (check, checks) {
        const Run *run = check->run;
        AUTO_FREE char *line =
            str_format("%s: %s against %s", run->plan.game, run_player_name(run, ROLE_A),
                       run_player_name(run, ROLE_B));
        if (!map_add(&listed, line))
            continue;
        text_add(markdown, "- ");
        markdown_add_text(markdown, line);
        text_add_char(markdown, '\n');
    }
}

void gate_write_markdown(const CheckList *checks, Text *markdown) {
    text_format(markdown, MARKDOWN_START "%s\n\n", verdict_names[checks->worst]);
    write_checks(checks, markdown);
    write_players(checks, markdown);
    vector_for (check, checks) {
        /* A run's two checks have one command. */
        if (check->verdict == VERDICT_PASS ||
            (check->of_speed && check[-1].verdict != VERDICT_PASS))
            continue;
        text_format(markdown, "\nTo %s \"", plan_rerun_verb(&check->run->plan));
        markdown_add_text(markdown, check->name);
        text_add(markdown, "\":\n\n    ");
        utf8_add_printable(markdown, check->command);
        text_add_char(markdown, '\n');
    }
}

void gate_write_error(const Error *error, Text *xml, Text *markdown) {
    text_add(xml, JUNIT_START "arena gate\" tests=\"1\" failures=\"0\" errors=\"1\">\n"
                              "    <testcase classname=\"arena\" name=\"the players are ready\">\n"
                              "      <error type=\"error\">");
    utf8_add_message(xml, error->message, xml_add_text, "\n");
    text_add(xml, "</error>\n    </testcase>\n" JUNIT_END);

    text_add(markdown, MARKDOWN_START "error\n\nNothing was played:\n\n    ");
    utf8_add_message(markdown, error->message, utf8_add_printable, "\n    ");
    text_add_char(markdown, '\n');
}

/* ---- JSON ---- */

static json_t *check_json(const CheckResult *check, json_t *match) {
    json_t *json = json_object();
    json_put(json, "name", json_from_text(check->name));
    json_put(json, "verdict", json_string(verdict_names[check->verdict]));
    json_put(json, "metric",
             json_string(check->of_speed ? "slowdown" : metric_names[check->metric]));
    json_put(json, "value", json_from_real(check->measured.value));
    json_put(json, "low", json_from_real(check->measured.low));
    json_put(json, "high", json_from_real(check->measured.high));
    json_put(json, "threshold", json_real(check->threshold));
    json_put(json, "margin", json_real(check->margin));
    json_put(json, "games", json_from_count(check->games));
    json_put(json, "games_needed",
             check->games_needed ? json_from_count(check->games_needed) : json_null());
    json_put(json, "note", json_from_text(check->note));
    json_put(json, "caveat", json_from_text(check->caveat));
    json_put(json, "command", json_from_text(check->command));
    json_put(json, "match", match);
    return json;
}

json_t *gate_json(Store *store, const Suite *gate, const CheckList *checks, Error *error) {
    json_auto_t *list = json_array();
    vector_for (check, checks) {
        json_t *match = store_run_json(store, check->run, error);
        if (!match)
            return NULL;
        json_array_append_new(list, check_json(check, match));
    }
    return json_pack("{so ss sO}", "gate", json_integer(gate->id), "verdict",
                     verdict_names[checks->worst], "checks", list);
}

/* ---- Pictures ---- */

/* The trace holds only the score, so a check of points is shown by the course of its test. */
static Curves chart_course(const CheckResult *check) {
    Curves curves = curves_of_run(check->run, check->metric == METRIC_SCORE, palette_hue(0), 30);
    if (check->metric == METRIC_SCORE) {
        curves.guides[0] = (Guide){"threshold", check->threshold, true};
        curves.guides[1] = (Guide){"a margin below", check->threshold - check->margin, true};
    }
    return curves;
}

static Curves chart_slowdown(const CheckResult *check) {
    static const char *const categories[] = {"time a move"};
    const Estimate more = check->measured;
    Curves curves = {
        .x = {.label = "with its 95% interval", .unit = UNIT_COUNT},
        .y = {.label = "as a share of the opponent's", .unit = UNIT_SHARE},
        .guides = {{"as quick", 1, true}, {"a margin slower", 1 + check->margin, true}},
        .categories = categories,
        .category_count = COUNT_OF(categories)};
    curves_add_series(&curves, NULL, palette_hue(0), STROKE_DOTS);
    curves_add_point(&curves, 0, (Estimate){1 + more.value, 1 + more.low, 1 + more.high});
    return curves;
}

static Plot plot_check(const CheckResult *check, size_t row) {
    const Run *run = check->run;

    AUTO_FREE char *title = str_format("%s: %s", check->name, verdict_names[check->verdict]);
    AUTO_FREE char *subtitle = str_format("%s against %s, %s", run_player_name(run, ROLE_A),
                                          run_player_name(run, ROLE_B), run->plan.game);
    Curves curves = check->of_speed ? chart_slowdown(check) : chart_course(check);
    curves.heading = (Heading){phrase_format("check-%zu", row), title, subtitle};
    return curves_plot(&curves);
}

bool gate_save_plots(const CheckList *checks, const char *markdown, Error *error) {
    AUTO(Plots) plots = {0};
    for (size_t i = 0; i < checks->count; i++) {
        const Plot plot = plot_check(&checks->items[i], i + 1);
        if (plot.data.length > 0)
            vector_add(&plots, plot);
    }
    const char *dot = strrchr(markdown, '.');
    const int stem = dot && str_same_name(dot, ".md") ? (int)(dot - markdown) : -1;
    AUTO_FREE char *folder = str_format("%.*s-plots", stem, markdown);
    return gnuplot_check(PLOT_PNG, error) && gnuplot_draw(&plots, folder, PLOT_PNG, error);
}
