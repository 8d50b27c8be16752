#include "bench/analysis/game_source.h"

#include "base/file.h"
#include "engine/game/registry.h"

enum { FILE_SIZE_MAX = 4 << 20 };

typedef struct {
    Store *store;
    Replay replay;
} RunReader;

static void close_run(void *opened) {
    RunReader *reader = opened;
    replay_close(&reader->replay);
    store_close(reader->store);
    free(reader);
}

static void *open_run(const void *context, Error *error) {
    const StoredRun *run = context;
    RunReader *reader = memory_new(1, sizeof *reader);
    reader->replay = (Replay){.run = run->replay->run, .rules = run->replay->rules};
    reader->store = store_open(run->database, STORE_READ, error);
    if (reader->store)
        return reader;
    close_run(reader);
    return NULL;
}

static const Transcript *read_run(void *opened, uint64_t index, Error *error) {
    RunReader *reader = opened;
    return replay_visit(&reader->replay, reader->store, index, NULL, NULL, error)
               ? &reader->replay.transcript
               : NULL;
}

/* The games of a pair share their dice, and all the pairs of one line of a book their opening. */
GameSource game_source_of_run(const StoredRun *run, uint64_t most) {
    const uint64_t stored = run->replay->run->tally.games;
    const uint64_t games = stored < most ? stored : most;
    const uint64_t pairs = (games + 1) / 2;
    const Rules *rules = &run->replay->rules;
    const uint64_t lines = rules->book ? book_lines(rules->book) : pairs;
    return (GameSource){games,     2,  lines < pairs ? lines : pairs, open_run, read_run,
                        close_run, run};
}

void recorded_games_free(RecordedGames *games) {
    for (size_t i = 0; i < games->count; i++)
        free(games->games[i].plies);
    free(games->games);
    free(games->names[ROLE_A]);
    free(games->names[ROLE_B]);
    text_free(&games->warnings);
    *games = (RecordedGames){0};
}

/* Such files go by many extensions, so each game that has a reader tries. */
bool recorded_games_read(const char *path, const char *game_spec, RecordedGames *games,
                         Error *error) {
    *games = (RecordedGames){0};
    char *text = file_read_text(path, FILE_SIZE_MAX, error);
    if (!text)
        return false;
    bool ok = false;
    for (const Game *const *entry = game_registry; *entry && !ok; entry++)
        if (game_accessories(*entry)->read_games) {
            recorded_games_free(games);
            ok = game_accessories(*entry)->read_games(text, game_spec, games, error);
        }
    free(text);
    return ok || FAIL_WITHIN(error, "%s: ", path);
}

static void *open_file(const void *games, Error *error) {
    return memory_copy(games, sizeof(RecordedGames));
}

static const Transcript *read_file(void *games, uint64_t index, Error *error) {
    return &((const RecordedGames *)games)->games[index];
}

GameSource game_source_of_file(const RecordedGames *games, uint64_t most) {
    const uint64_t count = games->count < most ? games->count : most;
    return (GameSource){count, 1, count, open_file, read_file, free, games};
}
