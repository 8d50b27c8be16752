#include "cli/flags.h"
#include "cli/print.h"
#include "report/handouts.h"
#include "report/sections/sections.h"

static bool write_pages(const Args *args, const ReportRequest *request, Error *error) {
    json_auto_t *result =
        args_has(args, "handouts")
            ? handouts_write(request, args_switch(args, "anonymous", true), args->runner, error)
            : report_write(request, error);
    const json_t *pages = json_object_get(result, "handouts");
    if (result && args_has(args, "json"))
        print_json(json_incref(result));
    else if (result)
        for (size_t i = 0; i < (pages ? json_array_size(pages) : 1); i++)
            print_line("%s", json_text_at(pages ? json_array_get(pages, i) : result, "page"));
    return result != NULL;
}

static bool check_flags(const Args *args, Error *error) {
    static const char *const unfit[] = {"out", "run", "game", "since", "png", "pdf", NULL};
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

/* Adds the filters that were given, in words. */
static void describe_filters(const Args *args, const Flag *flags, Text *words) {
    for (const Flag *flag = flags; flag->name; flag++)
        if (args_has(args, flag->name))
            text_format(words, "%s%s %s", words->length ? ", " : "", flag->name,
                        args_text(args, flag->name));
}

static Status report_run(const Args *args, Error *error) {
    const char *folder_flag = args_has(args, "handouts") ? "handouts" : "out";
    const char *folder = args_text_or(args, folder_flag, "results/report");
    if (!*folder)
        error_set(error, ERROR_INPUT, "--%s is empty; name a folder", folder_flag);
    AUTO(Store) *store =
        *folder && check_flags(args, error) ? args_open_store(args, STORE_READ, error) : NULL;
    FilterFlags filter;
    AUTO_VECTOR RunIds runs = {0};
    if (!store || !filter_choose_runs(args, store, &filter, &runs, error))
        return status_of(error);
    AUTO(Text) conditions = {0};
    describe_filters(args, choice_flags, &conditions);
    describe_filters(args, filter_flags, &conditions);
    ReportRequest request = {store, args_database(args), folder, filter.run_filter, .runs = runs};
    request.conditions = text_string(&conditions);
    request.by_number = args_has(args, "run");
    request.formats =
        (args_has(args, "png") ? PLOT_PNG : 0U) | (args_has(args, "pdf") ? PLOT_PDF : 0U);
    return write_pages(args, &request, error) ? STATUS_DONE : status_of(error);
}

static const Flag report_flags[] = {
    {"out", "DIR", "the folder for index.html and the plots (default: results/report)"},
    {"png", NULL, "save each plot as PNG too"},
    {"pdf", NULL, "save each plot as PDF too"},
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
    .flags = {filter_flags, choice_flags, report_flags},
    .run = report_run,
};
