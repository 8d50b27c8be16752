#include "cli/flags.h"
#include "cli/print.h"
#include "report/handouts.h"
#include "report/sections/sections.h"

static bool write_handouts(const Args *args, const ReportRequest *report, Error *error) {
    const HandoutsRequest request = {*report, args_switch(args, "anonymous", true), args->runner};
    json_auto_t *pages = handouts_write(&request, error);
    if (!pages)
        return false;
    if (args_has(args, "json"))
        print_json(json_pack("{sO}", "handouts", pages));
    else
        for (size_t i = 0; i < json_array_size(pages); i++)
            print_line("%s", json_text_at(json_array_get(pages, i), "page"));
    return true;
}

static bool write_report(const Args *args, const ReportRequest *request, Error *error) {
    ReportResult result;
    if (!report_write(request, &result, error))
        return false;
    if (args_has(args, "json"))
        print_json(json_pack("{so so so so}", "page", json_from_text(result.page), "runs",
                             json_from_count(result.runs), "games", json_from_count(result.games),
                             "plots", json_from_count(result.plots)));
    else
        print_line("%s", result.page);
    free(result.page);
    return true;
}

static bool check_flags(const Args *args, Error *error) {
    static const char *const unfit[] = {"out", "run", "game", "since", "png", NULL};
    const char *flag = args_first_given(args, unfit);
    if (!args_has(args, "handouts"))
        return !args_has(args, "anonymous") ||
               FAIL_INPUT(error, "--anonymous is for --handouts; the report shows all names");
    return !flag ||
           FAIL_INPUT(error,
                      "--%s does not go with --handouts, which shows a whole suite; choose that "
                      "with --suite or --label",
                      flag);
}

static Status report_run(const Args *args, Error *error) {
    const bool handouts = args_has(args, "handouts");
    const char *folder_flag = handouts ? "handouts" : "out";
    const char *folder = args_text_or(args, folder_flag, "results/report");
    FilterFlags filter;
    AUTO_VECTOR Ranges ranges = {0};
    if (!*folder) {
        error_set(error, ERROR_INPUT, "--%s is empty; name a folder", folder_flag);
        return status_of(error);
    }
    if (!filter_from_args(args, &filter, error) ||
        !args_integer(args, "suite", 1, INT64_MAX, &filter.run_filter.suite, error) ||
        !check_flags(args, error) || !ranges_add(&ranges, "--run", args_text(args, "run"), error))
        return status_of(error);
    AUTO(Store) *store = args_open_store(args, STORE_READ, error);
    filter.run_filter.with_reused = true;
    const ReportRequest request = {
        store,        args_database(args),  folder, filter.run_filter, ranges.items,
        ranges.count, args_has(args, "png")};
    return store && (handouts ? write_handouts : write_report)(args, &request, error)
               ? STATUS_DONE
               : status_of(error);
}

static const Flag report_flags[] = {
    {"run", "LIST", "only these runs: 7, or 3,5,10-12"},
    {"suite", "N", "only the matches of this suite, those that it reused among them"},
    {"out", "DIR", "the folder for index.html and the plots (default: results/report)"},
    {"png", NULL, "save each plot as PNG too"},
    {"handouts", "DIR", "write a page for each entrant of the latest suite there, not the report"},
    {"anonymous", NULL, "in handouts, hide the classmates' names (the default)"},
    FLAG_TRUST,
    FLAG_DB,
    FLAG_JSON,
    {0},
};

const Command report_command = {
    .name = "report",
    .group = TO_SEE,
    .summary = "turn the stored results into an HTML page with plots, and print its path",
    .example = "arena report --game checkers --since 7d",
    .flags = {filter_flags, report_flags},
    .run = report_run,
};
