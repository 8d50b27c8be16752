#include "bench/store/games.h"

#include "base/str.h"

#include <math.h>

const char games_schema[] =
    "CREATE TABLE games ("
    "  run_id INTEGER REFERENCES runs, game_index INTEGER, points INTEGER, moves INTEGER,"
    "  hash INTEGER, forfeit TEXT, luck REAL, move_list BLOB,"
    "  PRIMARY KEY (run_id, game_index)) WITHOUT ROWID;"
    "CREATE TABLE forfeits ("
    "  run_id INTEGER REFERENCES runs, game_index INTEGER, role TEXT NOT NULL, cause TEXT NOT NULL,"
    "  reason TEXT NOT NULL, position TEXT, reply TEXT, stderr TEXT,"
    "  PRIMARY KEY (run_id, game_index)) WITHOUT ROWID;"
    "CREATE TRIGGER run_takes_games AFTER DELETE ON runs BEGIN"
    "  DELETE FROM games WHERE run_id = old.id; DELETE FROM forfeits WHERE run_id = old.id;"
    "  DELETE FROM checkpoints WHERE run_id = old.id; END;";

/* A statement's fixed cost is as much as a row's, so most rows go in by the dozen. */
enum { ROWS_AT_ONCE = 64, PLAIN_COLUMNS = 3, ALL_COLUMNS = 6 };

/* Inserts `rows` games: ?1 is the run, ?2 the first game's index, and then come their columns. */
static sqlite3_stmt *prepare_insert(Store *store, int64_t run, int rows, int columns,
                                    Error *error) {
    Text sql = {0};
    /* OR FAIL spares SQLite a journal for each statement; the whole batch is rolled back anyway. */
    text_format(&sql,
                "INSERT OR FAIL INTO games (run_id, game_index, points, moves, hash%s) VALUES",
                columns == ALL_COLUMNS ? ", forfeit, luck, move_list" : "");
    for (int row = 0; row < rows; row++) {
        text_format(&sql, "%s (?1, ?2 + %d", row ? "," : "", row);
        text_repeat(&sql, ", ?", (size_t)columns);
        text_add_char(&sql, ')');
    }
    sqlite3_stmt *insert = sql_prepare(store, sql.bytes, sql_id(run), error);
    text_free(&sql);
    return insert;
}

/* A place in a batch. */
typedef struct {
    const Block *block;
    size_t game;       /* within the block */
    size_t move_bytes; /* of the block's moves that come before it */
} Cursor;

static void bind_next_game(sqlite3_stmt *insert, int at, int columns, Cursor *cursor,
                           const Run *run, bool with_moves) {
    while (cursor->game == cursor->block->count && cursor->block->next)
        *cursor = (Cursor){.block = cursor->block->next};
    const PlayedGame *record = &cursor->block->games[cursor->game++];
    sqlite3_bind_int(insert, at, record->result.points);
    sqlite3_bind_int64(insert, at + 1, record->result.moves);
    sqlite3_bind_int64(insert, at + 2, (sqlite3_int64)record->result.hash);
    if (columns == PLAIN_COLUMNS)
        return;
    sqlite3_bind_text(insert, at + 3, role_names[record->result.forfeiter], -1, SQLITE_STATIC);
    if (run->spec.luck_adjust)
        sqlite3_bind_double(insert, at + 4, record->luck);
    if (with_moves)
        sqlite3_bind_blob64(insert, at + 5, text_string(&cursor->block->moves) + cursor->move_bytes,
                            record->move_size, SQLITE_STATIC);
    cursor->move_bytes += record->move_size;
}

static bool insert_games(Store *store, const Run *run, const Batch *batch, Error *error) {
    uint64_t index = batch->blocks->first;
    uint64_t end = index;
    int columns = batch->with_moves || run->spec.luck_adjust ? ALL_COLUMNS : PLAIN_COLUMNS;
    for (const Block *block = batch->blocks; block; block = block->next) {
        end += block->count;
        columns = block->forfeit_count ? ALL_COLUMNS : columns;
    }
    Cursor cursor = {.block = batch->blocks};
    bool ok = true;
    for (int rows = ROWS_AT_ONCE; ok && rows >= 1; rows /= ROWS_AT_ONCE) {
        sqlite3_stmt *insert = prepare_insert(store, run->id, rows, columns, error);
        for (ok = insert; ok && index + (uint64_t)rows <= end; index += (uint64_t)rows) {
            sqlite3_bind_int64(insert, 2, (sqlite3_int64)index);
            for (int row = 0; row < rows; row++)
                bind_next_game(insert, 3 + row * columns, columns, &cursor, run, batch->with_moves);
            ok = sql_step(store, insert, error);
        }
        sqlite3_finalize(insert);
    }
    return ok;
}

static json_t *text_or_null(const char *text) {
    return json_from_text(*text ? text : NULL);
}

static bool insert_forfeit(Store *store, int64_t run, const Forfeit *forfeit, Error *error) {
    const Violation *violation = &forfeit->violation;
    return sql_run(store, "INSERT INTO forfeits VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                   json_pack("[o o s s o o o o]", json_integer(run), json_from_count(forfeit->game),
                             role_names[forfeit->role], cause_name(violation->cause),
                             json_from_text(violation->reason), text_or_null(violation->position),
                             text_or_null(violation->reply), text_or_null(violation->log)),
                   error);
}

bool games_insert(Store *store, const Run *run, const Batch *batch, Error *error) {
    bool ok = !batch->blocks || run->spec.summary_only || insert_games(store, run, batch, error);
    for (const Block *block = batch->blocks; ok && block; block = block->next)
        for (size_t i = 0; ok && i < block->forfeit_count; i++)
            ok = insert_forfeit(store, run->id, &block->forfeits[i], error);
    return ok;
}

static const char *text_at(sqlite3_stmt *query, int column) {
    const unsigned char *text = sqlite3_column_text(query, column);
    return text ? (const char *)text : "";
}

#define FORFEIT_COLUMNS "role, cause, reason, position, reply, stderr"

/* Reads FORFEIT_COLUMNS, from column `at` on. Returns who forfeited. */
static Role read_forfeit(sqlite3_stmt *query, int at, Violation *violation) {
    if (sqlite3_column_type(query, at) == SQLITE_NULL)
        return ROLE_NONE;
    violation->cause = CAUSE_ILLEGAL_MOVE;
    while (violation->cause < CAUSE_NAME_CHANGED &&
           !str_equal(cause_name(violation->cause), text_at(query, at + 1)))
        violation->cause++;
    str_fit(violation->reason, sizeof violation->reason, text_at(query, at + 2));
    str_fit(violation->position, sizeof violation->position, text_at(query, at + 3));
    str_fit(violation->reply, sizeof violation->reply, text_at(query, at + 4));
    str_fit(violation->log, sizeof violation->log, text_at(query, at + 5));
    return str_equal(text_at(query, at), role_names[ROLE_A]) ? ROLE_A : ROLE_B;
}

static void read_game(sqlite3_stmt *query, StoredGame *game) {
    game->index = (uint64_t)sqlite3_column_int64(query, 0);
    game->record.result = (GameResult){
        .points = (int16_t)sqlite3_column_int(query, 1),
        .moves = (uint32_t)sqlite3_column_int64(query, 2),
        .hash = (uint64_t)sqlite3_column_int64(query, 3),
        .forfeiter = read_forfeit(query, 6, &game->violation),
    };
    const bool has_luck = sqlite3_column_type(query, 4) != SQLITE_NULL;
    game->record.luck = has_luck ? sqlite3_column_double(query, 4) : NAN;
    game->has_moves = sqlite3_column_type(query, 5) != SQLITE_NULL;
    const void *moves = sqlite3_column_blob(query, 5);
    text_clear(&game->moves);
    text_add_bytes(&game->moves, moves, (size_t)sqlite3_column_bytes(query, 5));
}

bool store_each_game(Store *store, const GameFilter *filter, GameVisitor *visit, void *context,
                     Error *error) {
    static const char *const conditions[] = {"1", "points > 0", "points = 0", "points < 0", "1"};
    char *sql = str_format(
        "SELECT game_index, points, moves, hash, luck, move_list, " FORFEIT_COLUMNS
        "  FROM %s USING (run_id, game_index) WHERE run_id = ? AND game_index >= ? AND %s"
        "  ORDER BY %sgame_index LIMIT ?",
        filter->kind == GAMES_FORFEITED ? "forfeits JOIN games" : "games LEFT JOIN forfeits",
        conditions[filter->kind], filter->longest_first ? "moves DESC, " : "");
    sqlite3_stmt *query =
        sql_prepare(store, sql,
                    json_pack("[o o o]", json_integer(filter->run), json_from_count(filter->first),
                              filter->limit ? json_from_count(filter->limit) : json_integer(-1)),
                    error);
    free(sql);
    StoredGame game = {0};
    bool ok = query != NULL;
    for (int code = 0; ok && (code = sqlite3_step(query)) != SQLITE_DONE;) {
        if (code == SQLITE_ROW)
            read_game(query, &game);
        ok = code == SQLITE_ROW ? visit(context, &game, error) : sql_fail(store, error);
    }
    text_free(&game.moves);
    sqlite3_finalize(query);
    return ok;
}

bool store_summarise_forfeits(Store *store, int64_t run, ForfeitSummary *summary, Error *error) {
    /* Beside min(), SQLite takes the other columns from the row that has the minimum. */
    sqlite3_stmt *query = sql_prepare(store,
                                      "SELECT count(*), min(game_index), " FORFEIT_COLUMNS
                                      "  FROM forfeits WHERE run_id = ? GROUP BY role, cause",
                                      sql_id(run), error);
    summary->count = 0;
    if (!query)
        return false;
    int code = SQLITE_DONE;
    while ((code = sqlite3_step(query)) == SQLITE_ROW && summary->count < FORFEIT_GROUPS_MAX) {
        ForfeitGroup *group = &summary->groups[summary->count++];
        group->count = (uint64_t)sqlite3_column_int64(query, 0);
        group->example.game = (uint64_t)sqlite3_column_int64(query, 1);
        group->example.role = read_forfeit(query, 2, &group->example.violation);
    }
    const bool ok = code == SQLITE_DONE || code == SQLITE_ROW || sql_fail(store, error);
    sqlite3_finalize(query);
    return ok;
}
