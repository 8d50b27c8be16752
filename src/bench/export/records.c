#include "bench/export/records.h"

#include "base/file.h"
#include "base/str.h"
#include "engine/game/registry.h"

#include <errno.h>
#include <inttypes.h>

typedef struct {
    const RecordFormat *format;
    RecordFile file;
    const char *folder; /* for a file a game; or NULL */
    Replay replay;
    const StoredGame *game;
} RecordWriter;

const RecordFormat *records_format_at(size_t index) {
    for (const Game *const *entry = game_registry; *entry; entry++)
        if (game_accessories(*entry)->record_format && index-- == 0)
            return game_accessories(*entry)->record_format;
    return NULL;
}

bool records_accept(const RecordFormat *format, const Run *run, Error *error) {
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

static void begin_file(RecordWriter *writer, FILE *out) {
    writer->file = (RecordFile){.out = out};
    if (writer->format->write_heading)
        writer->format->write_heading(writer->replay.run, out);
}

static bool add_game(RecordWriter *writer, Error *error) {
    RecordFile *file = &writer->file;
    const Run *run = writer->replay.run;
    if (file->games > 0 && writer->format->one_game && writer->format->one_game(run))
        return FAIL_INPUT(
            error,
            "a .%s file holds only one game of %s; give --out DIR/ for a file each, or --limit 1",
            writer->format->name, run->plan.game);
    writer->format->write_game(file, &writer->replay, writer->game);
    const int points = writer->game->record.result.points;
    file->points[points > 0 ? ROLE_A : ROLE_B] += (uint64_t)abs(points);
    file->games++;
    return !ferror(file->out) || FAIL_SYSTEM(error, "cannot write the export: %s", strerror(errno));
}

static bool write_lone_game(void *context, FILE *out, Error *error) {
    begin_file(context, out);
    return add_game(context, error);
}

static bool write_game(void *context, const StoredGame *game, Error *error) {
    RecordWriter *writer = context;
    writer->game = game;
    if (!replay_stored_game(&writer->replay, game, error))
        return false;
    if (!writer->folder)
        return add_game(writer, error);
    char *path = str_format("%s%" PRId64 "-%" PRIu64 ".%s", writer->folder, writer->replay.run->id,
                            game->index, writer->format->name);
    FileKind kind = writer->format->file;
    kind.in_folder = true;
    const bool ok = output_write_with(path, &kind, write_lone_game, writer, error);
    free(path);
    return ok;
}

bool records_write(Store *store, const RecordFormat *format, const Run *run,
                   const GameFilter *filter, FILE *out, const char *folder, Error *error) {
    RecordWriter writer = {.format = format, .folder = folder};
    bool ok = replay_open(&writer.replay, NULL, run, error);
    if (ok && !folder)
        begin_file(&writer, out);
    ok = ok && store_each_game(store, filter, write_game, &writer, error);
    replay_close(&writer.replay);
    return ok;
}
