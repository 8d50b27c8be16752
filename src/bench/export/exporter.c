#include "bench/export/exporter.h"

#include "base/table.h"
#include "bench/store/rows.h"
#include "engine/game/registry.h"
#include "engine/players/json/format.h"

#include <errno.h>
#include <inttypes.h>

typedef struct {
    Store *store;
    const Export *export;
    const Run *run;  /* the one in hand */
    RecordFile file; /* whose `out` also takes the rows */
    Table table;     /* for CSV */
    Replay replay;   /* for records, as is the next */
    const StoredGame *game;
    Text rows; /* of one game's moves */
} Writer;

static bool is_intact(const Writer *writer, Error *error) {
    return !ferror(writer->file.out) ||
           FAIL_SYSTEM(error, "cannot write the export: %s", strerror(errno));
}

/* ---- Rows ---- */

const char *game_result_name(int points) {
    static const char *const names[] = {"loss", "draw", "win"};
    return names[(points > 0) + (points >= 0)];
}

json_t *game_json(int64_t run, const StoredGame *game) {
    const GameResult *result = &game->record.result;
    json_t *json =
        json_pack("{so so ss ss}", "run", json_integer(run), "game_index",
                  json_from_count(game->index), "first", role_names[referee_role(game->index, 0)],
                  "result", game_result_name(result->points));
    const char *order[COLUMNS_MAX] = {0};
    columns_head(&games_table, order);
    columns_head(&forfeits_table, order);
    for (size_t i = json_object_size(json); order[i]; i++)
        json_put(json, order[i], json_null());
    columns_export(&games_table, &game->record, json);
    json_put(json, "ending", json_from_text(game->ending));
    if (result->forfeiter != ROLE_NONE)
        columns_export(&forfeits_table, &game->violation, json);
    return json;
}

static void begin_csv(Writer *writer) {
    const bool games = writer->export->rows == EXPORT_GAMES;
    const char *titles[COLUMNS_MAX] = {"run", "game_index", "first", "result"};
    columns_head(games ? &games_table : &runs_table, titles);
    if (games)
        columns_head(&forfeits_table, titles);
    for (size_t i = 0; titles[i]; i++)
        table_add_column(&writer->table, TABLE_WORDS, titles[i]);
    const char *of_runs = "stronger|made_by_faults|score_without_faults|disputed_games|finding";
    table_add_columns(&writer->table, games ? "game|a|b" : of_runs);
    table_write_csv(&writer->table, writer->file.out);
}

static bool write_row(Writer *writer, const json_t *row, Error *error) {
    if (writer->export->is_json) {
        json_dumpf(row, writer->file.out, JSON_COMPACT | JSON_REAL_PRECISION(15));
        fputc('\n', writer->file.out);
    } else {
        table_add_object(&writer->table, row);
        table_write_csv(&writer->table, writer->file.out);
    }
    return is_intact(writer, error);
}

static bool write_game_row(void *context, const StoredGame *game, Error *error) {
    Writer *writer = context;
    json_auto_t *row = game_json(writer->run->id, game);
    json_put(row, "game", json_from_text(writer->run->plan.game));
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        json_put(row, role_names[role], json_from_text(run_player_name(writer->run, role)));
    return write_row(writer, row, error);
}

/* ---- Moves ----
 * There are tens of millions, so they are written without a Table. */

static const char move_titles[] =
    "run,game_index,move_number,player,position,move,seconds,score,info,result,points";

/* Adds the separator before a value, and in JSON its key. */
static ALWAYS_INLINE void begin_cell(const char *key, bool is_json, Text *rows) {
    text_add(rows, is_json ? key : ",");
}

static void add_note(const MoveNote *note, bool is_json, Text *rows) {
    const char *none = is_json ? "null" : "";
    begin_cell(",\"seconds\":", is_json, rows);
    note->present ? text_format(rows, "%.6f", note->seconds) : text_add(rows, none);
    begin_cell(",\"score\":", is_json, rows);
    note->scored ? text_add_integer(rows, note->score) : text_add(rows, none);
    begin_cell(",\"info\":", is_json, rows);
    note->info && !is_json ? csv_add_text(note->info, rows)
                           : text_add(rows, note->info ? note->info : none);
}

static bool write_move_rows(void *context, const StoredGame *stored, Error *error) {
    Writer *writer = context;
    if (!replay_stored_game(&writer->replay, stored, error))
        return false;
    const Game *game = writer->replay.rules.game;
    const bool is_json = writer->export->is_json;
    void (*add_string)(const char *, Text *) = is_json ? format_add_string : csv_add_text;
    const Phrase head =
        phrase_format(is_json ? "{\"run\":%" PRId64 ",\"game_index\":%" PRIu64 ",\"move_number\":"
                              : "%" PRId64 ",%" PRIu64 ",",
                      writer->run->id, stored->index);
    Phrase tails[2]; /* by Role */
    for (int role = ROLE_A, won = stored->record.result.points; role <= ROLE_B; role++, won = -won)
        tails[role] = phrase_format(is_json ? ",\"result\":\"%s\",\"points\":%d}\n" : ",%s,%d\r\n",
                                    game_result_name(won), won);
    Text *rows = &writer->rows;
    text_clear(rows);
    for (size_t i = 0; i < writer->replay.transcript.count; i++) {
        const Ply *ply = &writer->replay.transcript.plies[i];
        char text[STATE_TEXT_SIZE];
        text_add(rows, head.text);
        text_add_integer(rows, (int64_t)i + 1);
        begin_cell(",\"player\":", is_json, rows);
        text_add(rows, ply->role == ROLE_A ? "\"a\"" : "\"b\"");
        begin_cell(",\"position\":", is_json, rows);
        game_format_state(game, &ply->before, text);
        add_string(text, rows);
        begin_cell(",\"move\":", is_json, rows);
        game_format_move(game, &ply->before, ply->move, text);
        add_string(text, rows);
        add_note(&ply->note, is_json, rows);
        text_add(rows, tails[ply->role].text);
    }
    fwrite(text_string(rows), 1, rows->length, writer->file.out);
    return is_intact(writer, error);
}

/* ---- Records ---- */

const RecordFormat *records_format_at(size_t index) {
    for (const Game *const *entry = game_registry; *entry; entry++)
        if (game_accessories(*entry)->record_format && index-- == 0)
            return game_accessories(*entry)->record_format;
    return NULL;
}

static bool records_accept(const RecordFormat *format, const Run *run, Error *error) {
    if (game_accessories_by_spec(run->plan.game)->record_format == format)
        return !format->accepts || format->accepts(run, error);
    const Game *const *owner = game_registry;
    while (game_accessories(*owner)->record_format != format)
        owner++;
    char game[SPEC_NAME_SIZE];
    option_split_spec(run->plan.game, game);
    return FAIL_INPUT(error, "run %" PRId64 " is of %s; a .%s file holds %s", run->id, game,
                      format->name, (*owner)->name);
}

static void begin_file(Writer *writer, FILE *out) {
    writer->file = (RecordFile){.out = out};
    if (writer->export->records->write_heading)
        writer->export->records->write_heading(writer->run, out);
}

static bool add_record(Writer *writer, Error *error) {
    const RecordFormat *format = writer->export->records;
    RecordFile *file = &writer->file;
    if (file->games > 0 && format->one_game && format->one_game(writer->run))
        return FAIL_INPUT(
            error,
            "a .%s file holds only one game of %s; give --out DIR/ for a file each, or --limit 1",
            format->name, writer->run->plan.game);
    format->write_game(file, &writer->replay, writer->game);
    const int points = writer->game->record.result.points;
    file->points[points > 0 ? ROLE_A : ROLE_B] += (uint64_t)abs(points);
    file->games++;
    return is_intact(writer, error);
}

static bool write_lone_record(void *context, FILE *out, Error *error) {
    begin_file(context, out);
    return add_record(context, error);
}

static bool write_record(void *context, const StoredGame *game, Error *error) {
    Writer *writer = context;
    const Export *export = writer->export;
    writer->game = game;
    if (!replay_stored_game(&writer->replay, game, error))
        return false;
    if (!export->folder)
        return add_record(writer, error);
    AUTO_FREE char *path = str_format("%s%" PRId64 "-%" PRIu64 ".%s", export->folder,
                                      writer->run->id, game->index, export->records->name);
    FileKind kind = export->records->file;
    kind.in_folder = true;
    return output_write_with(path, &kind, write_lone_record, writer, error);
}

/* ---- The whole ---- */

/* A damaged run is skipped, unless it is all that was asked for. */
static bool load_run(Store *store, const Export *export, size_t index, Run **run, Error *error) {
    if (export->runs.count > 1)
        return store_try_run(store, export->runs.items[index], run, error);
    *run = store_load_run(store, export->runs.items[index], error);
    return *run != NULL;
}

static bool check(Store *store, const Export *export, Error *error) {
    if (export->runs.count == 0)
        return FAIL_INPUT(error, "no run matches; arena runs lists them");
    const RecordFormat *records = export->records;
    if (records && export->rows != EXPORT_GAMES)
        return FAIL_INPUT(error, "a .%s file holds whole games; use arena export games",
                          records->name);
    if (records && records->one_run && !export->folder && export->runs.count > 1)
        return FAIL_INPUT(error, "a .%s file holds the games of one run; name it with --run",
                          records->name);
    for (size_t i = 0; i < export->runs.count && (export->rows != EXPORT_RUNS || i == 0); i++) {
        AUTO(Run) *run = NULL;
        if (!load_run(store, export, i, &run, error) ||
            (run && export->rows != EXPORT_RUNS && !run_has_games(run, error)) ||
            (run && records && !records_accept(records, run, error)))
            return false;
        if (run && run->plan.openings_path) {
            AUTO_FREE char *book = file_path_in(run->plan.directory, run->plan.openings_path);
            file_note_input(book);
        }
    }
    return true;
}

static bool write_run(Writer *writer, const Run *run, Error *error) {
    const Export *export = writer->export;
    const GameFilter filter = {.run = run->id, .limit = export->limit};
    writer->run = run;
    if (export->rows == EXPORT_RUNS) {
        json_auto_t *row = store_run_json(writer->store, run, error);
        return row && write_row(writer, row, error);
    }
    if (!export->records && export->rows == EXPORT_GAMES)
        return store_each_game(writer->store, &filter, write_game_row, writer, error);
    replay_close(&writer->replay);
    if (!replay_open(&writer->replay, export->records ? NULL : export->runner, run, error))
        return false;
    if (export->records && !export->folder)
        begin_file(writer, writer->file.out);
    return store_each_game(writer->store, &filter, export->records ? write_record : write_move_rows,
                           writer, error);
}

static bool write_runs(void *context, FILE *out, Error *error) {
    Writer *writer = context;
    writer->file.out = out;
    const bool is_csv = !writer->export->is_json && !writer->export->records;
    if (is_csv && writer->export->rows == EXPORT_MOVES)
        fprintf(out, "%s\r\n", move_titles);
    else if (is_csv)
        begin_csv(writer);
    for (size_t i = 0; i < writer->export->runs.count; i++) {
        AUTO(Run) *run = NULL;
        if (!load_run(writer->store, writer->export, i, &run, error) ||
            (run && !write_run(writer, run, error)))
            return false;
    }
    return true;
}

bool export_write(Store *store, const Export *export, const char *path, Error *error) {
    static const FileKind rows = {"an export of arena's", .start = "?({)?(\")run[\",;]"};
    Writer writer = {store, .export = export};
    const bool ok = check(store, export, error) &&
                    output_write_with(export->folder ? "-" : path,
                                      export->records ? &export->records->file : &rows, write_runs,
                                      &writer, error);
    table_free(&writer.table);
    replay_close(&writer.replay);
    text_free(&writer.rows);
    return ok;
}
