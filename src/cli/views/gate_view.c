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

static const char *const words[] = {NULL, "PASS", "UNDECIDED", "ERROR", "FAIL"}; /* by Verdict */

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
        AUTO_FREE char *description = gate_describe_check(check);
        const int padding =
            (int)fmax(0, (double)widest_name(gate) - (double)utf8_width(check->name));
        print_styled(style_of_verdict(check->verdict), "%-4s  %s%*s  %s", words[check->verdict],
                     check->name, padding, "", description);
    }
    if (*checks.items->caveat)
        print_line("      %s", checks.items->caveat);
    ForfeitSummary forfeits = {0};
    Error error;
    if (run->tally.forfeits[ROLE_A] && !store_summarise_forfeits(store, run->id, &forfeits, &error))
        print_warning("%s", error.message);
    for (size_t i = 0; i < forfeits.count; i++)
        summary_print_violation(&forfeits.groups[i].example.violation, "      ");
    if (checks.worst != VERDICT_PASS)
        print_line("      %s with: %s", plan_rerun_verb(&run->plan), checks.items->command);
    fflush(stdout);
}

Status gate_view_unplanned(const Args *args, const Error *error) {
    Error unwritten;
    if (error->kind == ERROR_SYSTEM &&
        !gate_write_files(NULL, NULL, error, args_text(args, "junit"), args_text(args, "markdown"),
                          &unwritten))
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
    const char *markdown = args_text(args, "markdown");
    if (!gate_write_files(gate, &checks, NULL, args_text(args, "junit"), markdown, error) ||
        (as_json && !json))
        return status_of(error);
    /* The verdict stands without plots. There is no place beside /dev/stdout and its like. */
    struct stat status;
    Error lack;
    if (markdown && lstat(markdown, &status) == 0 && S_ISREG(status.st_mode) &&
        !gate_save_plots(&checks, markdown, &lack))
        print_warning("%s has no plots: %s", markdown, lack.message);
    return status_of_verdict(verdict);
}
