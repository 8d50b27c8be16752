#include "bench/store/rows.h"
#include "bench/store/sql.h"

/* All of a game, since it is yet to be tallied. The keys are stored. */
static const JsonField record_fields[] = {
    {"hash", FIELD(PlayedGame, HASH, result.hash)},
    {"moves", FIELD(PlayedGame, INTEGER, result.moves)},
    {"points", FIELD(PlayedGame, INTEGER, result.points)},
    {"stake", FIELD(PlayedGame, INTEGER, result.stake)},
    {"forfeiter", FIELD(PlayedGame, INTEGER, result.forfeiter)},
    {"ending", FIELD(PlayedGame, INTEGER, result.ending)},
    {"unconfirmed", FIELD(PlayedGame, SWITCH, result.unconfirmed)},
    {"margin", FIELD(PlayedGame, REAL, result.margin)},
    {"ignored_stakes", FIELD_ARRAY(PlayedGame, SWITCH, result.ignored_stakes)},
    {"bad_pvs", FIELD_ARRAY(PlayedGame, INTEGER, result.bad_pvs)},
    {"opinions", FIELD_ARRAY(PlayedGame, REAL, result.opinions)},
    {"luck", FIELD(PlayedGame, REAL, luck)},
    {"slowness", FIELD(PlayedGame, REAL, slowness)},
    {"move_size", FIELD(PlayedGame, INTEGER, move_size)},
    {"note_size", FIELD(PlayedGame, INTEGER, note_size)},
    {"info_size", FIELD(PlayedGame, INTEGER, info_size)},
    {0},
};

static bool insert_block(Store *store, int64_t run, const Block *block, Error *error) {
    const char *blobs = text_string(&block->moves);
    const Forfeit *forfeit = block->forfeits.items;
    bool ok = true;
    for (size_t i = 0; ok && i < block->count; i++) {
        const PlayedGame *game = &block->games[i];
        json_t *record = fields_write(record_fields, game, json_object());
        if (game->result.forfeiter != ROLE_NONE)
            columns_write(&forfeits_table, &forfeit++->violation, NULL, record);
        AUTO(sqlite3_stmt) *insert = sql_prepare(
            store, "INSERT INTO early_games VALUES (?, ?, ?, ?)",
            json_pack("[o o o]", json_integer(run), json_from_count(block->first + i), record),
            error);
        ok = insert &&
             sqlite3_bind_blob64(insert, 4, blobs, played_game_bytes(game), SQLITE_STATIC) ==
                 SQLITE_OK &&
             sql_step(store, insert, error);
        blobs += played_game_bytes(game);
    }
    return ok;
}

bool store_save_early_games(Store *store, Run *run, const Block *blocks, Error *error) {
    bool ok = transaction_begin(store, error) && store_save_run(store, run, error) &&
              sql_run(store, "DELETE FROM early_games WHERE run_id = ?", sql_id(run->id), error);
    for (const Block *block = blocks; ok && block; block = block->next)
        ok = insert_block(store, run->id, block, error);
    return transaction_end(store, ok, error);
}

/* NULL if the row is damaged, so that the game is played again. */
static Block *read_block(const Run *run, sqlite3_stmt *query) {
    json_auto_t *record = json_loads(sql_text(query, 1), 0, NULL);
    PlayedGame game = {0};
    Violation violation = {0};
    fields_read(record_fields, &game, record);
    columns_read(&forfeits_table, record, &violation);
    const char *blobs = sqlite3_column_blob(query, 2);
    const size_t size = (size_t)sqlite3_column_bytes(query, 2);
    if (!record || size != played_game_bytes(&game) ||
        abs(game.result.points) > run->plan.most_points || game.result.ending >= ENDINGS ||
        game.result.forfeiter > ROLE_NONE)
        return NULL;
    Block *block = block_new((uint64_t)sqlite3_column_int64(query, 0), 1);
    text_add_bytes(&block->moves, size ? blobs : "", size);
    *block_next_game(block) = game;
    block_add_game(block, &violation);
    return block;
}

bool store_load_early_games(Store *store, const Run *run, Block **blocks, Error *error) {
    sqlite3_stmt *query = sql_prepare(
        store,
        "SELECT game_index, record, blobs FROM early_games WHERE run_id = ? AND game_index >= ?",
        json_pack("[o o]", json_integer(run->id), json_from_count(run->tally.games)), error);
    bool ok = true;
    for (Block **last = blocks; sql_next(store, query, &ok, error);)
        if ((*last = read_block(run, query)))
            last = &(*last)->next;
    if (!ok)
        block_free(TAKE(*blocks));
    return ok;
}
