#include "report/report.h"
#include "cli/flags/filter_flags.h"
#include "cli/flags/ranges.h"
#include "cli/output.h"

static Status report_run(const Args *args, Error *error) {
    FilterFlags filter;
    ReportRequest request = {
        .database = args_database(args),
        .folder = args_has(args, "out") ? args_text(args, "out") : "results/report",
        .png = args_has(args, "png"),
        .warn = output_warning,
    };
    if (!*request.folder) {
        error_set(error, ERROR_INPUT, "--out is empty; name a folder");
        return status_of(error);
    }
    if (!filter_from_args(args, &filter, error))
        return status_of(error);
    request.filter = filter.run_filter;
    request.filter.with_reused = true;
    if (!args_integer(args, "suite", 1, INT64_MAX, &request.filter.suite, error))
        return status_of(error);
    Ranges ranges = {0};
    const bool parsed = ranges_add(&ranges, "--run", args_text(args, "run"), error);
    request.ranges = ranges.items;
    request.range_count = ranges.count;
    ReportResult result;
    const bool written = parsed && report_write(&request, &result, error);
    free(ranges.items);
    if (!written)
        return status_of(error);
    if (args_has(args, "json"))
        output_json(json_pack("{so so so so}", "page", json_from_text(result.page), "runs",
                              json_from_count(result.runs), "games", json_from_count(result.games),
                              "plots", json_from_count(result.plots)));
    else
        output_line("%s", result.page);
    free(result.page);
    return STATUS_DONE;
}

static const Flag report_flags[] = {
    {"run", "LIST", "only these runs: 7, or 3,5,10-12"},
    {"suite", "N", "only the matches of this suite, those that it reused among them"},
    {"out", "DIR", "the folder for index.html and the plots (default: results/report)"},
    {"png", NULL, "save each plot as PNG too"},
    FLAG_DB,
    FLAG_JSON,
    {0},
};

const Command report_command = {
    .name = "report",
    .summary = "turn the stored results into an HTML page with plots, and print its path",
    .example = "arena report --game checkers --since 7d",
    .flags = {filter_flags, report_flags},
    .run = report_run,
};
