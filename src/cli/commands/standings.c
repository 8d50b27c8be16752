#include "base/output.h"
#include "cli/command.h"
#include "cli/print.h"
#include "cli/views/views.h"

typedef enum { FORMAT_TEXT, FORMAT_CSV, FORMAT_JSON } Format;

static bool choose_format(const Args *args, Format *format, Error *error) {
    static const char *const names[] = {"text", "csv", "json"};
    const char *out = args_text(args, "out");
    const char *name = args_has(args, "json") ? "json" : args_text(args, "format");
    const char *ending = out ? strrchr(out, '.') : NULL;
    if (!name)
        name = !out ? "text" : ending && str_same_name(ending, ".json") ? "json" : "csv";
    for (*format = 0; *format < COUNT_OF(names); ++*format)
        if (str_same_name(name, names[*format]))
            return *format != FORMAT_TEXT || !out ||
                   FAIL_INPUT(error, "--out takes csv or json; redirect the text with >");
    return FAIL_INPUT(error, "--format: \"%.60s\" is none of text, csv and json", name);
}

static bool write_csv(void *table, FILE *out, Error *error) {
    table_write_csv(table, out);
    return true;
}

static bool write_json(void *table, FILE *out, Error *error) {
    json_auto_t *rows = table_to_json(table);
    json_dumpf(rows, out, JSON_REAL_PRECISION(15));
    fputc('\n', out);
    return true;
}

static bool show(const Args *args, const Ranking *ranking, Format format, Error *error) {
    if (ranking->unfinished > 0)
        print_warning("this ranking is not final: %zu of the suite's %zu matches are unfinished; "
                      "arena resume plays them",
                      ranking->unfinished, suite_expected_count(ranking->suite));
    static const FileKind file = {"a ranking", .start = "*([[{\" \r\n])suite"};
    if (format != FORMAT_TEXT) {
        AUTO(Table) table = leaderboard_rows(ranking);
        return output_write_with(args_text_or(args, "out", "-"), &file,
                                 format == FORMAT_CSV ? write_csv : write_json, &table, error);
    }
    print_line("Suite %lld", (long long)ranking->suite->id);
    ranking_view(ranking, false);
    return true;
}

static Status standings_run(const Args *args, Error *error) {
    Format format = FORMAT_TEXT;
    int64_t id = 0;
    if (!choose_format(args, &format, error) ||
        !args_integer(args, "suite", 1, INT64_MAX, &id, error) ||
        (args->operand_count > 0 && !args_operand_integer(args, 0, "SUITE", 1, &id, error)))
        return status_of(error);
    AUTO(Store) *store = args_open_store(args, STORE_READ, error);
    AUTO(Ranking) ranking = {0};
    if (!store || !ranking_open(&ranking, store, id, args_text(args, "label"), error) ||
        !show(args, &ranking, format, error))
        return status_of(error);
    return STATUS_DONE;
}

static const Flag standings_flags[] = {
    {"suite", "N", "the same as SUITE: its number, as arena runs shows it (default: the latest)"},
    {"label", "TEXT", "the latest suite with this label"},
    {"format", "text|csv|json", "what to write (default: text, or by --out's extension)"},
    {"out", "FILE", "write to this file"},
    FLAG_DB,
    FLAG_JSON,
    {0},
};

const Command standings_command = {
    .name = "standings",
    .group = TO_SEE,
    .operands = "[SUITE]",
    .summary = "print a suite's ranking again, or write it out for grading",
    .example = "arena standings --out grades.csv",
    .flags = {standings_flags},
    .run = standings_run,
};
