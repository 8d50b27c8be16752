#include "report/gate_result.h"

#include "base/utf8.h"
#include "report/page.h"
#include "report/plot/charts.h"
#include "report/plot/gnuplot.h"

#define JUNIT_START "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\""
#define JUNIT_END "  </testsuite>\n</testsuites>\n"

#define MARKDOWN_START "### Strength gate: "

const FileKind gate_junit_file = {"a JUnit report", .start = "<*<testsuite"};
const FileKind gate_markdown_file = {"a gate's Markdown", .start = MARKDOWN_START};

/* Each remark comes after "; " if there is something before it. */
static void add_remark(Text *text, const char *remark) {
    if (*remark)
        text_format(text, "%s%s", text->length ? "; " : "", remark);
}

void gate_describe_check(const CheckResult *check, Text *text) {
    text_format(text, "%s; threshold %s; %s", check_measure(check).text,
                check_threshold(check).text, phrase_count(check->games, "game").text);
    add_remark(text, check->note);
}

void gate_add_check(Table *table, const CheckResult *check) {
    table_cell(table, "%s", verdict_names[check->verdict]);
    table_cell(table, "%s", check->name);
    table_cell(table, "%s", check_measure(check).text);
    table_cell(table, "%s", check_threshold(check).text);
    table_cell(table, "%s", number_count(check->games).text);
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
    add_remark(&story, check->caveat);
    const char *element = elements[check->verdict];
    html_add(xml, "    <testcase classname=\"%s\" name=\"%s\"", check->run->plan.game, check->name);
    text_format(xml, " time=\"%.3f\">\n      <%s", seconds_of(check), element);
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
    html_add(xml, JUNIT_START "%s", gate->path ? gate->path : "arena gate");
    text_format(xml, "\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\">\n",
                checks->count, counts[VERDICT_FAIL] + counts[VERDICT_UNDECIDED],
                counts[VERDICT_ERROR], seconds);
    vector_for (check, checks)
        write_case(check, xml);
    text_add(xml, JUNIT_END);
}

/* ---- Markdown ---- */

static void write_checks(const CheckList *checks, Text *markdown) {
    AUTO(Table) table = table_new("Verdict|Check|~Measured (95% interval)|~Threshold|>Games|Note");
    vector_for (check, checks) {
        AUTO(Text) remarks = {0};
        add_remark(&remarks, check->note);
        add_remark(&remarks, check->caveat);
        gate_add_check(&table, check);
        table_cell(&table, "%s", text_string(&remarks));
        if (check->verdict != VERDICT_PASS)
            table_last_row(&table, 0)->markup = str_format("**%s**", verdict_names[check->verdict]);
    }
    table_write_markdown(&table, markdown);
}

/* Each pairing once, since a check's name need not say who played. */
static void write_players(const Suite *gate, Text *markdown) {
    for (size_t i = 0; i < gate->entries.count; i++) {
        const Run *run = gate->entries.items[i].run;
        AUTO(Text) line = {0};
        text_add(&line, "- ");
        markdown_add_text(&line, run->plan.game);
        for (Role role = ROLE_A; role <= ROLE_B; role++) {
            text_add(&line, role == ROLE_A ? ": " : " against ");
            markdown_add_text(&line, run_player_name(run, role));
        }
        text_add_char(&line, '\n');
        if (!strstr(markdown->bytes, line.bytes))
            text_format(markdown, "%s%s", i == 0 ? "\n" : "", line.bytes);
    }
}

void gate_write_markdown(const Suite *gate, const CheckList *checks, Text *markdown) {
    text_format(markdown, MARKDOWN_START "%s\n\n", verdict_names[check_gate_verdict(gate)]);
    write_checks(checks, markdown);
    write_players(gate, markdown);
    for (size_t i = 0; i < checks->count; i += check_count(checks->items[i].run)) {
        const Run *run = checks->items[i].run;
        if (run->status == RUN_DONE && run_verdict(run) == VERDICT_PASS)
            continue;
        const CheckResult *worse =
            &checks->items[i + (check_count(run) > 1 && run->slowdown.verdict > run->test.verdict)];
        text_format(markdown, "\nTo %s \"", plan_rerun_verb(&run->plan));
        markdown_add_text(markdown, worse->name);
        text_add(markdown, "\":\n\n    ");
        utf8_add_printable(markdown, worse->command);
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
                     verdict_names[check_gate_verdict(gate)], "checks", list);
}

/* ---- Pictures ---- */

enum { TRACE_SPAN = 30 }; /* the first games' wide interval would flatten the rest */

/* The trace holds only the score, so a check of points is shown by the course of its test. */
static void add_course(Curves *curves, const CheckResult *check) {
    const Run *run = check->run;
    const bool of_score = check->metric == METRIC_SCORE;
    const SprtBounds bounds = sprt_bounds(run->plan.test.alpha, run->plan.test.beta);
    curves->x = (Axis){.label = "games played", .unit = UNIT_COUNT, .from_zero = true};
    curves->y = of_score ? (Axis){.label = "score, in its 95% band", .unit = UNIT_SCORE}
                         : (Axis){.label = "log-likelihood ratio", .unit = UNIT_SIGNED};
    curves->guides[0] = of_score ? (Guide){"threshold", check->threshold, true}
                                 : (Guide){"pass", bounds.upper, true};
    curves->guides[1] = of_score ? (Guide){"a margin below", check->threshold - check->margin, true}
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
    AUTO_FREE char *title = str_format("%s: %s", check->name, verdict_names[check->verdict]);
    AUTO_FREE char *subtitle = str_format("%s against %s, %s", run_player_name(run, ROLE_A),
                                          run_player_name(run, ROLE_B), run->plan.game);
    Curves curves = {.heading = {name.text, title, subtitle}};
    (check->of_speed ? add_slowdown : add_course)(&curves, check);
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
    const size_t stem =
        dot && str_same_name(dot, ".md") ? (size_t)(dot - markdown) : strlen(markdown);
    AUTO_FREE char *folder = str_format("%.*s-plots", (int)stem, markdown);
    return gnuplot_check(true, error) && gnuplot_draw(&plots, folder, true, error);
}
