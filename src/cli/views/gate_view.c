#include "base/utf8.h"
#include "cli/print.h"
#include "cli/views/views.h"
#include "report/gate_result.h"

#include <sys/stat.h>

const Flag gate_view_flags[] = {
    {"junit", "FILE", "write a gate's result as JUnit XML"},
    {"markdown", "FILE", "write a gate's result as a Markdown table, with its plots beside it"},
    {0},
};

bool gate_view_check_files(const Args *args, Error *error) {
    return output_claim(args_text(args, "junit"), &gate_junit_file, error) &&
           output_claim(args_text(args, "markdown"), &gate_markdown_file, error);
}

static const char *const words[] = {[VERDICT_PASS] = "PASS",
                                    [VERDICT_UNDECIDED] = "UNDECIDED",
                                    [VERDICT_ERROR] = "ERROR",
                                    [VERDICT_FAIL] = "FAIL"};

static size_t widest_name(const Suite *gate) {
    size_t widest = 0;
    vector_for (entry, &gate->entries) {
        const bool is_timed = entry->plan.test.speed_margin > 0 && gate->entries.count > 1;
        const size_t width = utf8_width(entry->name) + (is_timed ? strlen(": speed") : 0);
        widest = width > widest ? width : widest;
    }
    return widest;
}

void gate_view_check(Store *store, const Suite *gate, const SuiteEntry *entry) {
    AUTO(CheckList) checks = check_list(entry, 1);
    const Run *run = entry->run;
    vector_for (check, &checks) {
        AUTO(Text) description = {0};
        gate_describe_check(check, &description);
        const int padding =
            (int)fmax(0, (double)widest_name(gate) - (double)utf8_width(check->name));
        print_styled(style_of_verdict(check->verdict), "%-4s  %s%*s  %s", words[check->verdict],
                     check->name, padding, "", description.bytes);
    }
    if (*checks.items->caveat)
        print_line("      %s", checks.items->caveat);
    ForfeitSummary forfeits;
    if (run->tally.forfeits[ROLE_A] > 0 &&
        store_summarise_forfeits(store, run->id, &forfeits, &(Error){0}))
        for (size_t i = 0; i < forfeits.count; i++)
            summary_print_violation(&forfeits.groups[i].example.violation, "      ");
    if (checks.worst != VERDICT_PASS)
        print_line("      %s with: %s", plan_rerun_verb(&run->plan), checks.items->command);
    fflush(stdout);
}

/* The verdict stands without them. There is no place beside /dev/stdout and its like. */
static void save_plots(const CheckList *checks, const char *markdown) {
    struct stat status;
    Error error;
    if (markdown && lstat(markdown, &status) == 0 && S_ISREG(status.st_mode) &&
        !gate_save_plots(checks, markdown, &error))
        print_warning("%s has no plots: %s", markdown, error.message);
}

static bool write_files(const Args *args, const Text *junit, const Text *markdown, Error *error) {
    const char *xml = args_text(args, "junit");
    const char *md = args_text(args, "markdown");
    return (!xml || output_write(xml, &gate_junit_file, junit->bytes, junit->length, error)) &&
           (!md || output_write(md, &gate_markdown_file, markdown->bytes, markdown->length, error));
}

Status gate_view_unplanned(const Args *args, const Error *error) {
    if (error->kind != ERROR_SYSTEM)
        return status_of(error);
    AUTO(Text) junit = {0};
    AUTO(Text) markdown = {0};
    gate_write_error(error, &junit, &markdown);
    Error unwritten;
    if (!write_files(args, &junit, &markdown, &unwritten))
        print_warning("%s", unwritten.message);
    return status_of(error);
}

Status gate_view_verdict(const Args *args, const Suite *gate, Error *error) {
    AUTO(CheckList) checks = check_list(gate->entries.items, gate->entries.count);
    const Verdict verdict = checks.worst;
    const bool as_json = args_has(args, "json");
    json_t *json = as_json ? gate_json(args->runner->store, gate, &checks, error) : NULL;
    if (!as_json || args_has(args, "summary"))
        print_styled(style_of_verdict(verdict), "Gate: %s, with %zu of %zu checks passed",
                     words[verdict], checks.passed, checks.count);
    if (json)
        print_json(json);
    fflush(stdout);
    AUTO(Text) junit = {0};
    AUTO(Text) markdown = {0};
    gate_write_junit(gate, &checks, &junit);
    gate_write_markdown(&checks, &markdown);
    if (!write_files(args, &junit, &markdown, error) || (as_json && !json))
        return status_of(error);
    save_plots(&checks, args_text(args, "markdown"));
    return status_of_verdict(verdict);
}
