#include "bench/export/export.h"

#include "base/table.h"
#include "bench/export/game_json.h"
#include "bench/store/rows.h"

#include <errno.h>

typedef struct {
    const Export *export;
    FILE *out;
    int64_t run;
    Table *table; /* for CSV */
} Writer;

/* Takes over `row`. */
static bool write_row(const Writer *writer, json_t *row, Error *error) {
    if (writer->export->format == EXPORT_CSV) {
        table_add_object(writer->table, row);
        table_write_csv(writer->table, writer->out);
    } else {
        json_dumpf(row, writer->out, JSON_COMPACT | JSON_REAL_PRECISION(15));
        fputc('\n', writer->out);
    }
    json_decref(row);
    return !ferror(writer->out) ||
           FAIL_SYSTEM(error, "cannot write the export: %s", strerror(errno));
}

static bool write_game(void *context, const StoredGame *game, Error *error) {
    const Writer *writer = context;
    return write_row(writer, game_json(writer->run, game), error);
}

static bool write_run(Store *store, Writer *writer, const Run *run, Error *error) {
    const Export *export = writer->export;
    writer->run = run->id;
    const GameFilter filter = {.run = run->id, .limit = export->limit};
    if (export->records)
        return records_write(store, export->records, run, &filter, writer->out, export->folder,
                             error);
    return export->games ? store_each_game(store, &filter, write_game, writer, error)
                         : write_row(writer, store_run_json(store, run), error);
}

/* A damaged run is skipped, unless it is all that was asked for. */
static bool load_run(Store *store, const Export *export, size_t index, Run **run, Error *error) {
    if (export->runs.count > 1)
        return store_try_run(store, export->runs.items[index], run, error);
    *run = store_load_run(store, export->runs.items[index], error);
    return *run != NULL;
}

static bool accepts(const Export *export, const Run *run, Error *error) {
    if (run->plan.openings_path) {
        AUTO_FREE char *book = file_path_in(run->plan.directory, run->plan.openings_path);
        file_note_input(book);
    }
    return (!export->games || run_has_games(run, error)) &&
           (!export->records || records_accept(export->records, run, error));
}

bool export_check(Store *store, const Export *export, Error *error) {
    if (export->runs.count == 0)
        return FAIL_INPUT(error, "no run matches; arena runs lists them");
    const RecordFormat *records = export->records;
    if (records && !export->games)
        return FAIL_INPUT(error, "a .%s file holds games, not runs; use arena export games",
                          records->name);
    if (records && records->one_run && !export->folder && export->runs.count > 1)
        return FAIL_INPUT(error, "a .%s file holds the games of one run; name it with --run",
                          records->name);
    bool ok = true;
    for (size_t i = 0; ok && i < export->runs.count && (export->games || i == 0); i++) {
        Run *run = NULL;
        ok = load_run(store, export, i, &run, error) && (!run || accepts(export, run, error));
        run_free(run);
    }
    return ok;
}

bool export_write(Store *store, const Export *export, FILE *out, Error *error) {
    const char *titles[COLUMNS_MAX] = {"run", "game_index", "first", "result"};
    columns_head(export->games ? &games_table : &runs_table, titles);
    if (export->games)
        columns_head(&forfeits_table, titles);
    AUTO(Table) table = {0};
    for (size_t i = 0; titles[i]; i++)
        table_add_column(&table, TABLE_WORDS, titles[i]);
    if (!export->games)
        table_add_columns(&table,
                          "stronger|made_by_faults|score_without_faults|disputed_games|finding");
    if (export->format == EXPORT_CSV)
        table_write_csv(&table, out);
    Writer writer = {export, out, .table = &table};
    bool ok = true;
    for (size_t i = 0; ok && i < export->runs.count; i++) {
        Run *run = NULL;
        ok = load_run(store, export, i, &run, error) &&
             (!run || write_run(store, &writer, run, error));
        run_free(run);
    }
    return ok;
}

const FileKind *export_file_kind(const Export *export) {
    static const FileKind rows = {"an export of arena's", .start = "?({)?(\")run[\",;]"};
    return export->records ? &export->records->file : &rows;
}
