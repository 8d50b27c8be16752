#include "bench/export/export.h"
#include "base/file.h"
#include "base/str.h"
#include "cli/flags/filter_flags.h"
#include "cli/output.h"

/* --format, or else the ending of --out, or else CSV. */
static bool read_format(const Args *args, ExportFormat *format, Error *error) {
    static const char *const names[] = {"csv", "jsonl", "mat"};
    const char *path = args_text(args, "out");
    const char *dot = path ? strrchr(basename(path), '.') : NULL;
    const char *given = args_has(args, "json") ? "jsonl" : args_text(args, "format");
    const char *name = given || !dot ? given : dot + 1;
    *format = EXPORT_CSV;
    for (size_t i = 0; name && i < COUNT_OF(names); i++) {
        if (str_same_name(name, names[i])) {
            *format = (ExportFormat)i;
            return true;
        }
    }
    return !name ||
           FAIL_INPUT(error, "\"%.60s\" is not a format; choose --format csv, jsonl or mat", name);
}

static bool read_export(const Args *args, Export *export, Error *error) {
    int64_t limit = 0;
    if (!read_format(args, &export->format, error) ||
        !args_integer(args, "limit", 0, GAMES_MAX, &limit, error))
        return false;
    export->limit = (uint64_t)limit;
    const char *what = args->operand_count ? args->operands[0] : NULL;
    export->games = what ? str_same_name(what, "games") : export->format == EXPORT_MAT;
    return !what || export->games || str_same_name(what, "runs") ||
           FAIL_INPUT(error, "export runs or games, not \"%.60s\"; --run picks a run", what);
}

static bool find_runs(Store *store, const Args *args, RunIds *runs, Error *error) {
    FilterFlags filter;
    int64_t id = 0;
    store_warn_with(store, output_warning);
    if (!args_has(args, "run"))
        return filter_from_args(args, &filter, error) &&
               store_find_runs(store, &filter.run_filter, runs, error);
    if (!args_integer(args, "run", 1, INT64_MAX, &id, error))
        return false;
    *runs = (RunIds){memory_copy(&id, sizeof id), 1};
    return true;
}

typedef struct {
    Store *store;
    Export export;
} Job;

static bool write_job(void *context, FILE *out, Error *error) {
    const Job *job = context;
    return export_write(job->store, &job->export, out, error);
}

static Status export_run(const Args *args, Error *error) {
    Job job = {0};
    const char *path = args_text(args, "out");
    const bool ok =
        args_check_output(args, "out", error) && read_export(args, &job.export, error) &&
        (job.store = store_open(args_database(args), STORE_READ, error)) &&
        find_runs(job.store, args, &job.export.runs, error) &&
        export_check(job.store, &job.export, error) &&
        (path ? file_write_with(path, write_job, &job, error) : write_job(&job, stdout, error));
    free(job.export.runs.ids);
    store_close(job.store);
    return ok ? STATUS_DONE : status_of(error);
}

static const Flag export_flags[] = {
    {"run", "N", "only this run"},
    {"format", "WHAT",
     "csv, jsonl, or mat for GNU Backgammon (default: --out's extension; csv if none)"},
    {"out", "FILE", "write there instead of to stdout"},
    {"limit", "N", "only the first N games of each run"},
    {"json", NULL, "the same as --format jsonl"},
    FLAG_DB,
    {0},
};

const Command export_command = {
    .name = "export",
    .operands = "[runs|games]",
    .most_operands = 1,
    .summary = "write runs or games as CSV, JSON Lines or a backgammon .mat file",
    .example = "arena export games --run 1 --out games.csv",
    .flags = {export_flags, filter_flags},
    .run = export_run,
};
