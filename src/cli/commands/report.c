#include "report/report.h"
#include "base/number.h"
#include "base/str.h"
#include "cli/flags/filter_flags.h"
#include "cli/output.h"

enum { RANGES_MAX = 256 };

static bool parse_range(char *text, RunRange *range, Error *error) {
    const char *first = strsep(&text, "-");
    return number_parse_integer(first, 1, INT64_MAX, &range->first, error) &&
           number_parse_integer(text ? text : first, range->first, INT64_MAX, &range->last, error);
}

static bool parse_ranges(const char *list, RunRange *ranges, size_t *count, Error *error) {
    char *copy = str_copy(list);
    bool ok = true;
    for (char *rest = copy; ok && rest;)
        ok = *count < RANGES_MAX ? parse_range(strsep(&rest, ","), &ranges[(*count)++], error)
                                 : FAIL_INPUT(error, "the list has over %d items", RANGES_MAX);
    free(copy);
    if (!ok)
        error_append(error, "; write it as 7, or 3,5,10-12");
    return ok || FAIL_WITHIN(error, "--run: ");
}

static Status report_run(const Args *args, Error *error) {
    FilterFlags filter;
    RunRange ranges[RANGES_MAX];
    ReportRequest request = {
        .database = args_database(args),
        .folder = args_has(args, "out") ? args_text(args, "out") : "results/report",
        .ranges = ranges,
        .png = args_has(args, "png"),
        .warn = output_warning,
    };
    if (!*request.folder) {
        error_set(error, ERROR_INPUT, "--out is empty; name a folder");
        return status_of(error);
    }
    if (!filter_from_args(args, &filter, error) ||
        !parse_ranges(args_text(args, "run"), ranges, &request.range_count, error))
        return status_of(error);
    request.filter = filter.run_filter;
    ReportResult result;
    if (!report_write(&request, &result, error))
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
