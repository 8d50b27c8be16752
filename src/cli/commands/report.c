#include "report/report.h"
#include "cli/flags/filter_flags.h"
#include "cli/output.h"
#include "report/handouts/handout.h"

static Status write_handouts(const Args *args, ReportRequest report, Error *error) {
    static const char *const unfit[] = {"out", "run", "game", "since", "png"};
    for (size_t i = 0; i < COUNT_OF(unfit); i++) {
        if (args_has(args, unfit[i])) {
            error_set(error, ERROR_INPUT,
                      "--%s does not go with --handouts, which shows a whole suite; choose that "
                      "with --suite or --label",
                      unfit[i]);
            return status_of(error);
        }
    }
    const HandoutsRequest request = {report, args_has(args, "anonymous"), args->loader,
                                     args_has(args, "trust")};
    json_t *pages = handouts_write(&request, error);
    if (!pages)
        return status_of(error);
    if (args_has(args, "json"))
        output_json(json_pack("{sO}", "handouts", pages));
    else
        for (size_t i = 0; i < json_array_size(pages); i++)
            output_line("%s", json_text_at(json_array_get(pages, i), "page"));
    json_decref(pages);
    return STATUS_DONE;
}

static Status report_run(const Args *args, Error *error) {
    FilterFlags filter;
    const char *folder_flag = args_has(args, "handouts") ? "handouts" : "out";
    ReportRequest request = {
        .database = args_database(args),
        .folder = args_has(args, folder_flag) ? args_text(args, folder_flag) : "results/report",
        .png = args_has(args, "png"),
        .warn = output_warning,
    };
    if (!*request.folder) {
        error_set(error, ERROR_INPUT, "--%s is empty; name a folder", folder_flag);
        return status_of(error);
    }
    if (!filter_from_args(args, &filter, error))
        return status_of(error);
    request.filter = filter.run_filter;
    request.filter.with_reused = true;
    if (!args_integer(args, "suite", 1, INT64_MAX, &request.filter.suite, error))
        return status_of(error);
    if (args_has(args, "handouts"))
        return write_handouts(args, request, error);
    if (args_has(args, "anonymous")) {
        error_set(error, ERROR_INPUT, "--anonymous is for --handouts; the report shows all names");
        return status_of(error);
    }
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
    {"handouts", "DIR", "write a page for each entrant of the latest suite there, not the report"},
    {"anonymous", NULL, "in handouts, hide the classmates' names"},
    FLAG_TRUST,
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
