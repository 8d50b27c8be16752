#include "bench/analysis/game_source.h"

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
