#include "bench/store/rows.h"
#include "bench/store/sql.h"

#include <inttypes.h>

#define GAME(how, member) FIELD(PlayedGame, how, member)
#define BLOB(size, member) GAME(INTEGER, size), .blob = offsetof(StoredGame, member)
#define VIOLATION(member) FIELD(Violation, BUFFER, member)

static void read_ending(void *ending, const json_t *name) {
    *(Ending *)ending = ending_named(NULL, json_string_value(name));
}

/* A batch leaves out the optional ones that it has nothing for. */
static const Column game_columns[] = {
    {"points", "INTEGER", 5, GAME(INTEGER, result.points)},
    {"moves", "INTEGER", 6, GAME(INTEGER, result.moves)},
    {"hash", "INTEGER", 8, GAME(HASH, result.hash)},
    {"forfeit", "TEXT", 9, GAME(CHOICE, result.forfeiter), FIELD_CHOICES(role_names),
     FIELD_OPTIONAL},
    {"luck", "REAL", 7, GAME(REAL, luck)},
    {"move_list", "BLOB", UNEXPORTED, BLOB(move_size, moves)},
    /* Stored by its name, which depends on the game. */
    {"ending", "TEXT", 15, GAME(INTEGER, result.ending), FIELD_BY(NULL, read_ending),
     FIELD_OPTIONAL},
    {"notes", "BLOB", UNEXPORTED, BLOB(note_size, notes), FIELD_OPTIONAL},
    {"margin", "REAL", 16, GAME(REAL, result.margin), FIELD_OPTIONAL},
    {"margin_by_a", "REAL", 17, GAME(REAL, result.opinions[ROLE_A]), FIELD_OPTIONAL},
    {"margin_by_b", "REAL", 18, GAME(REAL, result.opinions[ROLE_B]), FIELD_OPTIONAL},
};

static json_t *cause_json(const void *violation) {
    return json_from_text(cause_name(((const Violation *)violation)->cause));
}

static void read_cause(void *violation, const json_t *name) {
    Cause *cause = &((Violation *)violation)->cause;
    *cause = CAUSE_ILLEGAL_MOVE;
    while (*cause < CAUSE_NAME_CHANGED && !str_equal(cause_name(*cause), json_string_value(name)))
        ++*cause;
}

static const Column forfeit_columns[] = {
    {"cause", "TEXT NOT NULL", 10, FIELD_BY(cause_json, read_cause)},
    {"reason", "TEXT NOT NULL", 11, VIOLATION(reason)},
    {"position", "TEXT", 12, VIOLATION(position), FIELD_OPTIONAL, .blank = true},
    {"reply", "TEXT", 13, VIOLATION(reply), FIELD_OPTIONAL, .blank = true},
    {"stderr", "TEXT", 14, VIOLATION(log), FIELD_OPTIONAL, .blank = true},
    {"exchanges", "TEXT", 19, VIOLATION(exchanges), FIELD_OPTIONAL, .blank = true},
};

#define KEY "(run_id INTEGER REFERENCES runs, game_index INTEGER"
#define BY_KEY ", PRIMARY KEY (run_id, game_index)) WITHOUT ROWID"

const ColumnTable games_table = {"games " KEY, BY_KEY, game_columns, COUNT_OF(game_columns)};
const ColumnTable forfeits_table = {"forfeits " KEY ", role TEXT NOT NULL", BY_KEY, forfeit_columns,
                                    COUNT_OF(forfeit_columns)};

const char games_schema[] =
    "CREATE TABLE early_games " KEY ", record TEXT NOT NULL, blobs BLOB" BY_KEY ";"
    "CREATE TRIGGER run_takes_games AFTER DELETE ON runs BEGIN"
    "  DELETE FROM games WHERE run_id = old.id; DELETE FROM forfeits WHERE run_id = old.id;"
    "  DELETE FROM checkpoints WHERE run_id = old.id;"
    "  DELETE FROM early_games WHERE run_id = old.id; END;";

/* A statement's fixed cost is as much as a row's, so most rows go in by the dozen. The loops over
 * the columns are unrolled, which leaves of the table only the code that each column needs. */
enum { ROWS_AT_ONCE = 64, GAME_COLUMNS = COUNT_OF(game_columns) };

/* Luck and moves are kept or not for a whole run, since 0 and none are values of theirs. */
static inline bool batch_has(const Run *run, const Batch *batch, const Column *column) {
    if (column->field.offset == offsetof(PlayedGame, luck))
        return run->plan.luck_adjust;
    if (column->field.offset == offsetof(PlayedGame, move_size))
        return batch->with_moves;
    for (const Block *block = batch->blocks; column->field.optional && block; block = block->next)
        for (size_t i = 0; i < block->count; i++)
            if (!field_is_empty(&column->field, &block->games[i]))
                return true;
    return !column->field.optional;
}

/* Inserts `rows` games: ?1 is the first one's index, and then come the first `width` columns of
 * each. SQLite is quicker to take a NULL than a list of columns with a gap in it. */
static sqlite3_stmt *prepare_insert(Store *store, int64_t run, int rows, int width, Error *error) {
    AUTO(Text) sql = {0};
    /* OR FAIL spares SQLite a journal for each statement; the whole batch is rolled back anyway. */
    text_add(&sql, "INSERT OR FAIL INTO games (run_id, game_index");
    for (int i = 0; i < width; i++)
        text_format(&sql, ", %s", game_columns[i].name);
    for (int row = 0; row < rows; row++) {
        text_format(&sql, ")%s (%" PRId64 ", ?1 + %d", row ? "," : " VALUES", run, row);
        text_repeat(&sql, ", ?", (size_t)width);
    }
    text_add_char(&sql, ')');
    return sql_prepare(store, sql.bytes, NULL, error);
}

/* A place in a batch. */
typedef struct {
    const Block *block;
    size_t game;                /* within the block */
    size_t bytes;               /* of the block's blobs that come before it */
    const char *const *endings; /* the name of each */
} Cursor;

static inline void bind(sqlite3_stmt *insert, int at, const Column *column, const PlayedGame *game,
                        Cursor *cursor) {
    const void *member = (const char *)game + column->field.offset;
    const int64_t integer = field_integer(&column->field, game);
    if (field_is_empty(&column->field, game))
        sqlite3_bind_null(insert, at);
    else if (column->field.set == read_ending)
        sqlite3_bind_text(insert, at, cursor->endings[integer], -1, SQLITE_STATIC);
    else if (column->field.type == FIELD_REAL)
        sqlite3_bind_double(insert, at, field_real(&column->field, game));
    else if (column->field.type == FIELD_CHOICE || column->field.type == FIELD_BUFFER)
        sqlite3_bind_text(insert, at,
                          column->field.choices ? column->field.choices[integer] : member, -1,
                          SQLITE_STATIC);
    else if (column->blob)
        sqlite3_bind_blob(insert, at, text_string(&cursor->block->moves) + cursor->bytes,
                          (int)integer, SQLITE_STATIC);
    else
        sqlite3_bind_int64(insert, at, integer);
    cursor->bytes += column->blob ? (size_t)integer : 0;
}

static void bind_games(sqlite3_stmt *insert, int rows, int width, uint32_t chosen, Cursor *cursor) {
    for (int at = 2; rows > 0; rows--, at += width) {
        while (cursor->game == cursor->block->count && cursor->block->next)
            *cursor = (Cursor){.block = cursor->block->next, .endings = cursor->endings};
        const PlayedGame *game = &cursor->block->games[cursor->game++];
#pragma GCC unroll 32
        for (size_t i = 0; i < GAME_COLUMNS; i++)
            if (chosen >> i & 1)
                bind(insert, at + (int)i, &game_columns[i], game, cursor);
        cursor->bytes += game->info_size;
    }
}

static bool insert_games(Store *store, const Run *run, const Batch *batch, Error *error) {
    uint64_t index = batch->blocks->first;
    uint64_t end = index;
    for (const Block *block = batch->blocks; block; block = block->next)
        end += block->count;
    uint32_t chosen = 0; /* a bit for each column */
#pragma GCC unroll 32
    for (size_t i = 0; i < GAME_COLUMNS; i++)
        chosen |= (uint32_t)batch_has(run, batch, &game_columns[i]) << i;
    const int width = 32 - __builtin_clz(chosen);
    const char *endings[ENDINGS];
    run_name_endings(run, endings);
    Cursor cursor = {.block = batch->blocks, .endings = endings};
    bool ok = true;
    for (int rows = ROWS_AT_ONCE; ok && rows >= 1; rows /= ROWS_AT_ONCE) {
        AUTO(sqlite3_stmt) *insert = prepare_insert(store, run->id, rows, width, error);
        for (ok = insert; ok && index + (uint64_t)rows <= end; index += (uint64_t)rows) {
            sqlite3_bind_int64(insert, 1, (sqlite3_int64)index);
            bind_games(insert, rows, width, chosen, &cursor);
            ok = sql_step(store, insert, error);
        }
    }
    return ok;
}

static bool insert_forfeit(Store *store, int64_t run, const Forfeit *forfeit, Error *error) {
    json_t *key = json_pack("{so so ss}", "run_id", json_integer(run), "game_index",
                            json_from_count(forfeit->game), "role", role_names[forfeit->role]);
    return sql_insert(store, "forfeits",
                      columns_write(&forfeits_table, &forfeit->violation, NULL, key), error);
}

bool games_insert(Store *store, const Run *run, const Batch *batch, Error *error) {
    bool ok = !batch->blocks || run->plan.summary_only || insert_games(store, run, batch, error);
    for (const Block *block = batch->blocks; ok && block; block = block->next)
        for (size_t i = 0; ok && i < block->forfeits.count; i++)
            ok = insert_forfeit(store, run->id, &block->forfeits.items[i], error);
    return ok;
}

/* Returns who forfeited, by a row that has the columns of `forfeits`. */
static Role read_forfeit(sqlite3_stmt *query, Violation *violation) {
    json_auto_t *row = sql_row(query);
    const Role role = (Role)json_choice_at(row, "role", role_names, COUNT_OF(role_names));
    columns_read(&forfeits_table, row, violation);
    return role;
}

static Text *blob_of(StoredGame *game, size_t column) {
    return (Text *)((char *)game + game_columns[column].blob);
}

/* The query has the index, and then the columns in order. */
static void read_game(sqlite3_stmt *query, StoredGame *game) {
    game->index = (uint64_t)sqlite3_column_int64(query, 0);
    for (size_t i = 0; i < GAME_COLUMNS; i++) {
        const int at = (int)i + 1;
        json_auto_t *value = sql_value(query, at);
        field_set(&game_columns[i].field, &game->record, value);
        if (game_columns[i].field.set == read_ending)
            str_fit(game->ending, sizeof game->ending,
                    json_is_string(value) ? json_string_value(value) : "");
        if (game_columns[i].blob && sqlite3_column_type(query, at) != SQLITE_NULL) {
            const void *bytes = sqlite3_column_blob(query, at);
            text_add_bytes(blob_of(game, i), bytes, (size_t)sqlite3_column_bytes(query, at));
        }
    }
    game->has_moves = game->moves.bytes != NULL;
    GameResult *result = &game->record.result;
    if (result->forfeiter != ROLE_NONE) {
        result->forfeiter = read_forfeit(query, &game->violation);
        result->ending = ENDING_FORFEIT; /* which a row of version 1 does not say */
    }
    if (!*game->ending)
        str_fit(game->ending, sizeof game->ending, ending_name(NULL, result->ending));
}

bool store_each_game(Store *store, const GameFilter *filter, GameVisitor *visit, void *context,
                     Error *error) {
    static const char *const conditions[] = {"1", "points > 0", "points = 0", "points < 0", "1"};
    AUTO(Text) names = {0};
    for (size_t i = 0; i < GAME_COLUMNS; i++)
        text_format(&names, "%s, ", game_columns[i].name);
    AUTO_FREE char *sql = str_format(
        "SELECT game_index, %s forfeits.* FROM %s USING (run_id, game_index)"
        "  WHERE run_id = ? AND game_index >= ? AND %s ORDER BY %s1 LIMIT ?",
        names.bytes,
        filter->kind == GAMES_FORFEITED ? "forfeits JOIN games" : "games LEFT JOIN forfeits",
        conditions[filter->kind], filter->longest_first ? "moves DESC, " : "");
    sqlite3_stmt *query =
        sql_prepare(store, sql,
                    json_pack("[o o o]", json_integer(filter->run), json_from_count(filter->first),
                              filter->limit ? json_from_count(filter->limit) : json_integer(-1)),
                    error);

    StoredGame game = {0};
    bool ok = true;
    while (sql_next(store, query, &ok, error)) {
        read_game(query, &game);
        ok = visit(context, &game, error);
        for (size_t i = 0; i < GAME_COLUMNS; i++)
            if (game_columns[i].blob)
                text_free(blob_of(&game, i));
    }
    return ok;
}

bool store_summarise_forfeits(Store *store, int64_t run, ForfeitSummary *summary, Error *error) {
    /* Beside min(), SQLite takes the other columns from the row that has the minimum. */
    sqlite3_stmt *query =
        sql_prepare(store,
                    "SELECT count(*), min(game_index), * FROM forfeits WHERE run_id = ? GROUP BY "
                    "role, cause LIMIT ?",
                    json_pack("[o i]", json_integer(run), FORFEIT_GROUPS_MAX), error);
    bool ok = true;
    for (summary->count = 0; sql_next(store, query, &ok, error); summary->count++) {
        ForfeitGroup *group = &summary->groups[summary->count];
        group->count = (uint64_t)sqlite3_column_int64(query, 0);
        group->example.game = (uint64_t)sqlite3_column_int64(query, 1);
        group->example.role = read_forfeit(query, &group->example.violation);
    }
    return ok;
}
