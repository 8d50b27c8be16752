#include "report/gate_result.h"

#include "base/utf8.h"
#include "report/page.h"
#include "report/plot/charts.h"

#define JUNIT_START "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\""
#define JUNIT_END "  </testsuite>\n</testsuites>\n"

#define MARKDOWN_START "### Strength gate: "

const FileKind gate_junit_file = {"a JUnit report", .start = "<*<testsuite"};
const FileKind gate_markdown_file = {"a gate's Markdown", .start = MARKDOWN_START};

char *gate_describe_check(const CheckResult *check) {
    return str_format("%s; threshold %s; %s%s%s", check->measure.text, check->demand.text,
                      phrase_count(check->games, "game").text, *check->note ? "; " : "",
                      check->note);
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

/* An undecided check stops the build, so it must not show as a mere skip. */
static void write_case(const CheckResult *check, Text *xml) {
    const char *verdict = verdict_names[check->verdict];
    const char *element = check->verdict == VERDICT_ERROR ? "error" : "failure";
    AUTO_FREE char *description = gate_describe_check(check);
    AUTO_FREE char *story =
        str_format("%s: %s%s%s", verdict, description, *check->caveat ? "; " : "", check->caveat);
    html_add(xml, "    <testcase classname=\"%s\" name=\"%s\" time=\"%.3f\">\n      ",
             check->run->plan.game, check->name, seconds_of(check));
    if (check->verdict == VERDICT_PASS)
        html_add(xml, "<system-out>%s</system-out>", story);
    else
        html_add(xml, "<%s type=\"%s\" message=\"%s\">%s; %s with: %s</%s>", element, verdict,
                 story, story, plan_rerun_verb(&check->run->plan), check->command, element);
    text_add(xml, "\n    </testcase>\n");
}

static void write_junit(const Suite *gate, const CheckList *checks, Text *xml) {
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

PRINTF_LIKE(2) static void markdown_add(Text *markdown, const char *format, ...) {
    PASS_FORMAT(format, text_format_quoted, markdown, markdown_add_text);
}

/* After the table comes each pairing once, since a check's name need not say who played. */
static void write_markdown(const CheckList *checks, Text *markdown) {
    AUTO(Table) table = table_new("Verdict|Check|~Measured (95% interval)|~Threshold|>Games|Note");
    AUTO(Text) pairings = {0};
    AUTO(Text) commands = {0};
    vector_for (check, checks) {
        const Run *run = check->run;
        gate_add_check(&table, check);
        table_cell(&table, "%s%s%s", check->note, *check->note && *check->caveat ? "; " : "",
                   check->caveat);
        AUTO(Text) line = {0};
        markdown_add(&line, "- %s: %s against %s\n", run->plan.game, run_player_name(run, ROLE_A),
                     run_player_name(run, ROLE_B));
        text_add(&pairings, strstr(text_string(&pairings), line.bytes) ? "" : line.bytes);
        if (check->verdict == VERDICT_PASS)
            continue;
        table_last_row(&table, 0)->markup = str_format("**%s**", verdict_names[check->verdict]);
        if (check->of_speed && check[-1].verdict != VERDICT_PASS) /* they have one command */
            continue;
        markdown_add(&commands, "\nTo %s \"%s\":\n\n    ", plan_rerun_verb(&run->plan),
                     check->name);
        utf8_add_printable(&commands, check->command);
        text_add_char(&commands, '\n');
    }
    text_format(markdown, MARKDOWN_START "%s\n\n", verdict_names[checks->worst]);
    table_write_markdown(&table, markdown);
    text_format(markdown, "\n%s%s", text_string(&pairings), text_string(&commands));
}

static void write_error(const Error *error, Text *xml, Text *markdown) {
    text_add(xml, JUNIT_START "arena gate\" tests=\"1\" failures=\"0\" errors=\"1\">\n"
                              "    <testcase classname=\"arena\" name=\"the players are ready\">\n"
                              "      <error type=\"error\">");
    utf8_add_message(xml, error->message, xml_add_text, "\n");
    text_add(xml, "</error>\n    </testcase>\n" JUNIT_END);
    text_add(markdown, MARKDOWN_START "error\n\nNothing was played:\n\n    ");
    utf8_add_message(markdown, error->message, utf8_add_printable, "\n    ");
    text_add_char(markdown, '\n');
}

bool gate_write_files(const Suite *gate, const CheckList *checks, const Error *failure,
                      const char *junit, const char *markdown, Error *error) {
    AUTO(Text) xml = {0};
    AUTO(Text) text = {0};
    if (failure) {
        write_error(failure, &xml, &text);
    } else {
        write_junit(gate, checks, &xml);
        write_markdown(checks, &text);
    }
    return (!junit || output_write(junit, &gate_junit_file, xml.bytes, xml.length, error)) &&
           (!markdown ||
            output_write(markdown, &gate_markdown_file, text.bytes, text.length, error));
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

static Plot plot_slowdown(Heading heading, const CheckResult *check) {
    const Estimate more = check->measured;
    const Axis axis = {.label = "as a share of the opponent's", .unit = UNIT_SHARE};
    Rows rows = {heading, "time a move", .axis = axis};
    rows_add(&rows, COLOUR_NEUTRAL, estimate_exactly(1), "as quick");
    rows_add(&rows, palette_hue(0), (Estimate){1 + more.value, 1 + more.low, 1 + more.high},
             "measured");
    rows_add(&rows, COLOUR_NEUTRAL, estimate_exactly(1 + check->margin), "a margin slower");
    return rows_plot(&rows);
}

/* The trace holds only the score, so a check of points is shown by the course of its test. */
static Plot plot_check(const CheckResult *check, size_t row) {
    const Run *run = check->run;
    AUTO_FREE char *title = str_format("%s: %s", check->name, verdict_names[check->verdict]);
    AUTO_FREE char *subtitle = str_format("%s against %s, %s", run_player_name(run, ROLE_A),
                                          run_player_name(run, ROLE_B), run->plan.game);
    const Heading heading = {phrase_format("check-%zu", row), title, subtitle};
    if (check->of_speed)
        return plot_slowdown(heading, check);
    Curves curves = curves_of_run(run, check->metric == METRIC_SCORE, palette_hue(0), 30);
    curves.heading = heading;
    if (check->metric == METRIC_SCORE) {
        curves.guides[0] = (Guide){"threshold", check->threshold, true};
        curves.guides[1] = (Guide){"a margin below", check->threshold - check->margin, true};
    }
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
