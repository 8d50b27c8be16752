#include "bench/export/exporter.h"
#include "cli/flags.h"

/* --format, or else the ending of --out, or else CSV. */
static bool read_format(const Args *args, Export *export, Error *error) {
    const char *path = args_text_or(args, "out", "");
    const char *dot = strrchr(basename(path), '.');
    const char *name =
        args_has(args, "json") ? "jsonl" : args_text_or(args, "format", dot ? dot + 1 : "csv");
    export->is_json = str_same_name(name, "jsonl");
    for (size_t i = 0; records_format_at(i); i++)
        if (str_same_name(name, records_format_at(i)->name))
            export->records = records_format_at(i);
    export->folder = export->records && *path && !*basename(path) ? path : NULL;
    if (export->records || export->is_json || str_same_name(name, "csv"))
        return true;
    error_set(error, ERROR_INPUT, "\"%.60s\" is not a format; choose --format csv, jsonl", name);
    for (size_t i = 0; records_format_at(i); i++)
        error_append(error, "%s%s", records_format_at(i + 1) ? ", " : " or ",
                     records_format_at(i)->name);
    return false;
}

static bool read_export(const Args *args, Export *export, Error *error) {
    if (!read_format(args, export, error) ||
        !args_count(args, "limit", 0, GAMES_MAX, &export->limit, error))
        return false;
    static const char *const kinds[] = {"runs", "games", "moves"};
    const char *what = args->operand_count ? args->operands[0] : kinds[export->records != NULL];
    for (export->rows = EXPORT_RUNS; export->rows <= EXPORT_MOVES; export->rows++)
        if (str_same_name(what, kinds[export->rows]))
            return true;
    return FAIL_INPUT(error, "export runs, games or moves, not \"%.60s\"; --run picks a run", what);
}

static Status export_run(const Args *args, Error *error) {
    Export export = {.runner = args->runner};
    if (!read_export(args, &export, error))
        return status_of(error);
    AUTO(Store) *store = args_open_store(args, STORE_READ, error);
    AUTO_VECTOR RunIds runs = {0};
    FilterFlags filter;
    if (!store || !filter_choose_runs(args, store, &filter, &runs, error))
        return status_of(error);
    export.runs = runs;
    return export_write(store, &export, args_text_or(args, "out", "-"), error) ? STATUS_DONE
                                                                               : status_of(error);
}

static const Flag export_flags[] = {
    {"format", "FORMAT",
     "csv, jsonl, or a game's own, such as mat (default: --out's extension; csv if none)"},
    {"out", "FILE",
     "write there instead of to stdout; with a game's own format, DIR/ gets a file a game"},
    {"limit", "N", "only the first N games of each run"},
    {"json", NULL, "the same as --format jsonl"},
    FLAG_TRUST,
    FLAG_DB,
    {0},
};

const Command export_command = {
    .name = "export",
    .group = TO_KEEP,
    .operands = "[runs|games|moves]",
    .summary = "write runs, games or moves as CSV, JSON Lines or a game's own format",
    .example = "arena export games --run 1 --out games.csv",
    .flags = {export_flags, filter_flags, choice_flags},
    .seats_players = true,
    .run = export_run,
};
