#include "bench/suite/ci_files.h"

#include "base/number.h"
#include "base/utf8.h"
#include "base/xml.h"
#include "bench/match/controls.h"
#include "bench/stats/phrases.h"
#include "bench/suite/check.h"

#define JUNIT_START "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\""
#define JUNIT_END "  </testsuite>\n</testsuites>\n"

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

static void write_case(const SuiteEntry *entry, Text *xml) {
    /* An undecided check stops the build, so it must not show as a mere skip. */
    static const char *const elements[] = {[VERDICT_PASS] = "system-out",
                                           [VERDICT_UNDECIDED] = "failure",
                                           [VERDICT_ERROR] = "error",
                                           [VERDICT_FAIL] = "failure"};
    const CheckResult result = check_result(entry->run);
    Text story = {0};
    text_format(&story, "%s: %s; threshold ", verdict_names[result.verdict],
                phrase_measure(result.metric, result.measured).text);
    check_write_threshold(&result, &story);
    text_format(&story, "; %s games", number_count(result.games).text);
    add_remarks(&story, &result);
    text_add(xml, "    <testcase classname=\"");
    xml_add_text(xml, entry->run->spec.game);
    text_add(xml, "\" name=\"");
    xml_add_text(xml, entry->name);
    text_format(xml, "\" time=\"%.3f\">\n      <%s", entry->run->seconds, elements[result.verdict]);
    if (result.verdict != VERDICT_PASS) {
        text_format(xml, " type=\"%s\" message=\"", verdict_names[result.verdict]);
        xml_add_text(xml, story.bytes);
        text_add(xml, "\"");
        text_format(&story, "; %s with: ", controls_rerun_verb(&entry->run->spec));
        check_write_command(entry->run, &story);
    }
    text_add(xml, ">");
    xml_add_text(xml, story.bytes);
    text_format(xml, "</%s>\n    </testcase>\n", elements[result.verdict]);
    text_free(&story);
}

void ci_write_junit(const Suite *gate, Text *xml) {
    size_t counts[COUNT_OF(verdict_names)] = {0};
    double seconds = 0;
    for (size_t i = 0; i < gate->count; i++) {
        counts[check_result(gate->entries[i].run).verdict]++;
        seconds += gate->entries[i].run->seconds;
    }
    text_add(xml, JUNIT_START);
    xml_add_text(xml, gate->path ? gate->path : "arena gate");
    text_format(xml, "\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\">\n",
                gate->count, counts[VERDICT_FAIL] + counts[VERDICT_UNDECIDED],
                counts[VERDICT_ERROR], seconds);
    for (size_t i = 0; i < gate->count; i++)
        write_case(&gate->entries[i], xml);
    text_add(xml, JUNIT_END);
}

static void write_row(const SuiteEntry *entry, Text *markdown) {
    const CheckResult result = check_result(entry->run);
    const char *bold = result.verdict == VERDICT_PASS ? "" : "**";
    text_format(markdown, "| %s%s%s | ", bold, verdict_names[result.verdict], bold);
    add_markdown(markdown, entry->name);
    text_format(markdown, " | %s | ", phrase_measure(result.metric, result.measured).text);
    check_write_threshold(&result, markdown);
    text_format(markdown, " | %s | ", number_count(result.games).text);
    Text remarks = {0};
    add_remarks(&remarks, &result);
    add_markdown(markdown, text_string(&remarks));
    text_free(&remarks);
    text_add(markdown, " |\n");
}

void ci_write_markdown(const Suite *gate, Text *markdown) {
    text_format(markdown,
                "### Strength gate: %s\n\n"
                "| Verdict | Check | Measured (95%% interval) | Threshold | Games | Note |\n"
                "|---|---|---|---|--:|---|\n",
                verdict_names[check_gate_verdict(gate)]);
    for (size_t i = 0; i < gate->count; i++)
        write_row(&gate->entries[i], markdown);
    for (size_t i = 0; i < gate->count; i++) {
        if (check_result(gate->entries[i].run).verdict == VERDICT_PASS)
            continue;
        Text command = {0};
        check_write_command(gate->entries[i].run, &command);
        text_format(markdown, "\nTo %s ", controls_rerun_verb(&gate->entries[i].run->spec));
        add_markdown(markdown, gate->entries[i].name);
        text_add(markdown, ":\n\n    ");
        utf8_add_printable(markdown, command.bytes);
        text_add_char(markdown, '\n');
        text_free(&command);
    }
}

void ci_write_junit_error(const Error *error, Text *xml) {
    text_add(xml, JUNIT_START "arena gate\" tests=\"1\" failures=\"0\" errors=\"1\">\n"
                              "    <testcase classname=\"arena\" name=\"the players are ready\">\n"
                              "      <error type=\"error\">");
    utf8_add_message(xml, error->message, xml_add_text, "\n");
    text_add(xml, "</error>\n    </testcase>\n" JUNIT_END);
}

void ci_write_markdown_error(const Error *error, Text *markdown) {
    text_add(markdown, "### Strength gate: error\n\nNothing was played:\n\n    ");
    utf8_add_message(markdown, error->message, utf8_add_printable, "\n    ");
    text_add_char(markdown, '\n');
}

static json_t *check_json(const SuiteEntry *entry) {
    const CheckResult result = check_result(entry->run);
    Text command = {0};
    check_write_command(entry->run, &command);
    json_t *json = json_object();
    json_put(json, "name", json_from_text(entry->name));
    json_put(json, "verdict", json_string(verdict_names[result.verdict]));
    json_put(json, "metric", json_string(metric_names[result.metric]));
    json_put(json, "value", json_from_real(result.measured.value));
    json_put(json, "low", json_from_real(result.measured.low));
    json_put(json, "high", json_from_real(result.measured.high));
    json_put(json, "threshold", json_real(result.threshold));
    json_put(json, "margin", json_real(result.margin));
    json_put(json, "games", json_from_count(result.games));
    json_put(json, "games_needed",
             result.games_needed ? json_from_count(result.games_needed) : json_null());
    json_put(json, "note", json_from_text(result.note));
    json_put(json, "caveat", json_from_text(result.caveat));
    json_put(json, "command", json_from_text(command.bytes));
    json_put(json, "match", run_summary_json(entry->run));
    text_free(&command);
    return json;
}

json_t *ci_json(const Suite *gate) {
    json_t *checks = json_array();
    for (size_t i = 0; i < gate->count; i++)
        json_array_append_new(checks, check_json(&gate->entries[i]));
    return json_pack("{so ss so}", "gate", json_integer(gate->id), "verdict",
                     verdict_names[check_gate_verdict(gate)], "checks", checks);
}
