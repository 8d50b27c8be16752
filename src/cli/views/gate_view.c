#include "cli/views/gate_view.h"

#include "base/file.h"
#include "base/utf8.h"
#include "bench/match/controls.h"
#include "bench/stats/phrases.h"
#include "bench/suite/check.h"
#include "bench/suite/ci_files.h"
#include "cli/print.h"
#include "cli/views/summary.h"
#include "report/gate_plots.h"
#include "report/plot/gnuplot.h"

#include <sys/stat.h>

const Flag gate_view_flags[] = {
    {"junit", "FILE", "write a gate's result as JUnit XML"},
    {"markdown", "FILE", "write a gate's result as a Markdown table, with its plots beside it"},
    {0},
};

bool gate_view_check_files(const Args *args, Error *error) {
    return output_claim(args_text(args, "junit"), &ci_junit_file, error) &&
           output_claim(args_text(args, "markdown"), &ci_markdown_file, error);
}

static const char *const words[] = {[VERDICT_PASS] = "PASS",
                                    [VERDICT_UNDECIDED] = "UNDECIDED",
                                    [VERDICT_ERROR] = "ERROR",
                                    [VERDICT_FAIL] = "FAIL"};

static void print_evidence(Store *store, const CheckResult *check) {
    const Run *run = check->run;
    ForfeitSummary forfeits;
    if (run->tally.forfeits[ROLE_A] > 0 &&
        store_summarise_forfeits(store, run->id, &forfeits, &(Error){0}))
        for (size_t i = 0; i < forfeits.count; i++)
            summary_print_violation(&forfeits.groups[i].example.violation, "      ");
    print_line("      %s with: %s", controls_rerun_verb(&run->spec), check->command);
}

static size_t widest_name(const Suite *gate) {
    size_t widest = 0;
    for (const SuiteEntry *entry = gate->entries; entry < gate->entries + gate->count; entry++) {
        char *name = check_name(entry, check_count(entry->run) > 1);
        widest = utf8_width(name) > widest ? utf8_width(name) : widest;
        free(name);
    }
    return widest;
}

static void print_result(const CheckResult *result, size_t width) {
    print_styled(style_of_verdict(result->verdict), "%-4s  %s%*s  %s; threshold %s; %s%s%s",
                 words[result->verdict], result->name, (int)(width - utf8_width(result->name)), "",
                 check_measure(result).text, check_threshold(result).text,
                 phrase_count(result->games, "game").text, *result->note ? "; " : "", result->note);
}

void gate_view_check(Store *store, const Suite *gate, size_t index) {
    const SuiteEntry *entry = &gate->entries[index];
    CheckList checks = check_list(entry, 1);
    bool passed = true;
    for (size_t i = 0; i < checks.count; i++) {
        print_result(&checks.items[i], widest_name(gate));
        passed &= checks.items[i].verdict == VERDICT_PASS;
    }
    if (*checks.items[0].caveat)
        print_line("      %s", checks.items[0].caveat);
    if (!passed)
        print_evidence(store, checks.items);
    check_list_free(&checks);
    fflush(stdout);
}

/* The verdict stands without them. There is no place beside /dev/stdout and its like. */
static void save_plots(const CheckList *checks, const char *markdown) {
    struct stat status;
    Error error;
    if (markdown && lstat(markdown, &status) == 0 && S_ISREG(status.st_mode) &&
        !(gnuplot_check(true, &error) && gate_plots_save(checks, markdown, &error)))
        print_warning("%s has no plots: %s", markdown, error.message);
}

/* Frees both texts. */
static bool write_files(const Args *args, Text *junit, Text *markdown, Error *error) {
    const char *const paths[] = {args_text(args, "junit"), args_text(args, "markdown")};
    const FileKind *const kinds[] = {&ci_junit_file, &ci_markdown_file};
    Text *const texts[] = {junit, markdown};
    bool ok = true;
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        ok = ok && (!paths[i] ||
                    output_write(paths[i], kinds[i], texts[i]->bytes, texts[i]->length, error));
        text_free(texts[i]);
    }
    return ok;
}

Status gate_view_unplanned(const Args *args, const Error *error) {
    if (error->kind != ERROR_SYSTEM)
        return status_of(error);
    Text junit = {0};
    Text markdown = {0};
    ci_write_junit_error(error, &junit);
    ci_write_markdown_error(error, &markdown);
    Error unwritten;
    if (!write_files(args, &junit, &markdown, &unwritten))
        print_warning("%s", unwritten.message);
    return status_of(error);
}

Status gate_view_verdict(const Args *args, const Suite *gate, Error *error) {
    const Verdict verdict = check_gate_verdict(gate);
    size_t passed = 0;
    CheckList checks = check_list(gate->entries, gate->count);
    for (size_t i = 0; i < checks.count; i++)
        passed += checks.items[i].verdict == VERDICT_PASS;
    if (args_has(args, "json"))
        print_json(ci_json(gate));
    else
        print_styled(style_of_verdict(verdict), "Gate: %s, with %zu of %zu checks passed",
                     words[verdict], passed, checks.count);
    fflush(stdout);
    Text junit = {0};
    Text markdown = {0};
    ci_write_junit(gate, &junit);
    ci_write_markdown(gate, &markdown);
    const bool written = write_files(args, &junit, &markdown, error);
    if (written)
        save_plots(&checks, args_text(args, "markdown"));
    check_list_free(&checks);
    return written ? status_of_verdict(verdict) : status_of(error);
}
