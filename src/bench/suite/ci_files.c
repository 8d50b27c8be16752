#include "bench/suite/ci_files.h"

#include "base/number.h"
#include "base/utf8.h"
#include "bench/match/controls.h"
#include "bench/suite/check.h"

#define JUNIT_START "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\""
#define JUNIT_END "  </testsuite>\n</testsuites>\n"

#define MARKDOWN_START "### Strength gate: "

const FileKind ci_junit_file = {"a JUnit report", .start = "<*<testsuite"};
const FileKind ci_markdown_file = {"a gate's Markdown", .start = MARKDOWN_START};

/* Markdown shows a character reference as its character, and never takes it for markup. */
static void add_markdown(Text *out, const char *text) {
    Text printable = {0};
    utf8_add_printable(&printable, text);
    for (const char *at = text_string(&printable); *at; at++)
        text_format(out, strchr("<>&|\\`*_[]~$@#!", *at) ? "&#%d;" : "%c", *at);
    text_free(&printable);
}

/* The note and the caveat, each after "; " if there is something before it. */
static void add_remarks(Text *out, const CheckResult *result) {
    const char *const remarks[] = {result->note, result->caveat};
    for (size_t i = 0; i < COUNT_OF(remarks); i++)
        if (*remarks[i])
            text_format(out, "%s%s", out->length ? "; " : "", remarks[i]);
}

/* A check of speed plays no games of its own. */
static double seconds_of(const CheckResult *result) {
    return result->of_speed ? 0 : result->run->seconds;
}

static void write_case(const CheckResult *result, Text *xml) {
    /* An undecided check stops the build, so it must not show as a mere skip. */
    static const char *const elements[] = {[VERDICT_PASS] = "system-out",
                                           [VERDICT_UNDECIDED] = "failure",
                                           [VERDICT_ERROR] = "error",
                                           [VERDICT_FAIL] = "failure"};
    Text story = {0};
    text_format(&story, "%s: %s; threshold %s; %s games", verdict_names[result->verdict],
                check_measure(result).text, check_threshold(result).text,
                number_count(result->games).text);
    add_remarks(&story, result);
    text_add(xml, "    <testcase classname=\"");
    xml_add_text(xml, result->run->spec.game);
    text_add(xml, "\" name=\"");
    xml_add_text(xml, result->name);
    text_format(xml, "\" time=\"%.3f\">\n      <%s", seconds_of(result), elements[result->verdict]);
    if (result->verdict != VERDICT_PASS) {
        text_format(xml, " type=\"%s\" message=\"", verdict_names[result->verdict]);
        xml_add_text(xml, story.bytes);
        text_add(xml, "\"");
        text_format(&story, "; %s with: %s", controls_rerun_verb(&result->run->spec),
                    result->command);
    }
    text_add(xml, ">");
    xml_add_text(xml, story.bytes);
    text_format(xml, "</%s>\n    </testcase>\n", elements[result->verdict]);
    text_free(&story);
}

void ci_write_junit(const Suite *gate, Text *xml) {
    CheckList checks = check_list(gate->entries, gate->count);
    size_t counts[VERDICT_FAIL + 1] = {0};
    double seconds = 0;
    for (size_t i = 0; i < checks.count; i++) {
        counts[checks.items[i].verdict]++;
        seconds += seconds_of(&checks.items[i]);
    }
    text_add(xml, JUNIT_START);
    xml_add_text(xml, gate->path ? gate->path : "arena gate");
    text_format(xml, "\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\">\n",
                checks.count, counts[VERDICT_FAIL] + counts[VERDICT_UNDECIDED],
                counts[VERDICT_ERROR], seconds);
    for (size_t i = 0; i < checks.count; i++)
        write_case(&checks.items[i], xml);
    check_list_free(&checks);
    text_add(xml, JUNIT_END);
}

static void write_row(const CheckResult *result, Text *markdown) {
    const char *bold = result->verdict == VERDICT_PASS ? "" : "**";
    text_format(markdown, "| %s%s%s | ", bold, verdict_names[result->verdict], bold);
    add_markdown(markdown, result->name);
    text_format(markdown, " | %s | %s | %s | ", check_measure(result).text,
                check_threshold(result).text, number_count(result->games).text);
    Text remarks = {0};
    add_remarks(&remarks, result);
    add_markdown(markdown, text_string(&remarks));
    text_free(&remarks);
    text_add(markdown, " |\n");
}

/* Each pairing once, since a check's name need not say who played. */
static void write_players(const Suite *gate, Text *markdown) {
    for (size_t i = 0; i < gate->count; i++) {
        const Run *run = gate->entries[i].run;
        Text line = {0};
        text_add(&line, "- ");
        add_markdown(&line, run->spec.game);
        for (Role role = ROLE_A; role <= ROLE_B; role++) {
            text_add(&line, role == ROLE_A ? ": " : " against ");
            add_markdown(&line, run_player_name(run, role));
        }
        text_add_char(&line, '\n');
        if (!strstr(markdown->bytes, line.bytes))
            text_format(markdown, "%s%s", i == 0 ? "\n" : "", line.bytes);
        text_free(&line);
    }
}

void ci_write_markdown(const Suite *gate, Text *markdown) {
    text_format(markdown,
                MARKDOWN_START
                "%s\n\n"
                "| Verdict | Check | Measured (95%% interval) | Threshold | Games | Note |\n"
                "|---|---|---|---|--:|---|\n",
                verdict_names[check_gate_verdict(gate)]);
    CheckList checks = check_list(gate->entries, gate->count);
    for (size_t i = 0; i < checks.count; i++)
        write_row(&checks.items[i], markdown);
    write_players(gate, markdown);
    for (size_t i = 0; i < checks.count; i += check_count(checks.items[i].run)) {
        const Run *run = checks.items[i].run;
        if (run->status == RUN_DONE && run_verdict(run) == VERDICT_PASS)
            continue;
        const CheckResult *worse =
            &checks.items[i + (check_count(run) > 1 && run->slowdown.verdict > run->test.verdict)];
        text_format(markdown, "\nTo %s \"", controls_rerun_verb(&run->spec));
        add_markdown(markdown, worse->name);
        text_add(markdown, "\":\n\n    ");
        utf8_add_printable(markdown, worse->command);
        text_add_char(markdown, '\n');
    }
    check_list_free(&checks);
}

void ci_write_junit_error(const Error *error, Text *xml) {
    text_add(xml, JUNIT_START "arena gate\" tests=\"1\" failures=\"0\" errors=\"1\">\n"
                              "    <testcase classname=\"arena\" name=\"the players are ready\">\n"
                              "      <error type=\"error\">");
    utf8_add_message(xml, error->message, xml_add_text, "\n");
    text_add(xml, "</error>\n    </testcase>\n" JUNIT_END);
}

void ci_write_markdown_error(const Error *error, Text *markdown) {
    text_add(markdown, MARKDOWN_START "error\n\nNothing was played:\n\n    ");
    utf8_add_message(markdown, error->message, utf8_add_printable, "\n    ");
    text_add_char(markdown, '\n');
}

static json_t *check_json(const CheckResult *result) {
    json_t *json = json_object();
    json_put(json, "name", json_from_text(result->name));
    json_put(json, "verdict", json_string(verdict_names[result->verdict]));
    json_put(json, "metric",
             json_string(result->of_speed ? "slowdown" : metric_names[result->metric]));
    json_put(json, "value", json_from_real(result->measured.value));
    json_put(json, "low", json_from_real(result->measured.low));
    json_put(json, "high", json_from_real(result->measured.high));
    json_put(json, "threshold", json_real(result->threshold));
    json_put(json, "margin", json_real(result->margin));
    json_put(json, "games", json_from_count(result->games));
    json_put(json, "games_needed",
             result->games_needed ? json_from_count(result->games_needed) : json_null());
    json_put(json, "note", json_from_text(result->note));
    json_put(json, "caveat", json_from_text(result->caveat));
    json_put(json, "command", json_from_text(result->command));
    json_put(json, "match", run_summary_json(result->run));
    return json;
}

json_t *ci_json(const Suite *gate) {
    CheckList checks = check_list(gate->entries, gate->count);
    json_t *list = json_array();
    for (size_t i = 0; i < checks.count; i++)
        json_array_append_new(list, check_json(&checks.items[i]));
    check_list_free(&checks);
    return json_pack("{so ss so}", "gate", json_integer(gate->id), "verdict",
                     verdict_names[check_gate_verdict(gate)], "checks", list);
}
