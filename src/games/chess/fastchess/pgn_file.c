#include "bench/store/suites.h"
#include "cli/print.h"
#include "games/chess/fastchess/fastchess.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>

bool pgn_file_open(Outlet *outlet, Error *error) {
    const char *path = outlet->line->pgn;
    if (!file_make_parents(path, error))
        return false;
    outlet->pgn = str_equal(path, "-")
                      ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                      : open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    return outlet->pgn >= 0 || FAIL_INPUT(error, "cannot write %s: %s", path, strerror(errno));
}

/* NULL unless it is a plain file that can be read. */
static FILE *reopen(const Fastchess *line) {
    struct stat status;
    const bool is_plain = line->pgn && stat(line->pgn, &status) == 0 && S_ISREG(status.st_mode);
    return is_plain ? fopen(line->pgn, "re") : NULL;
}

static bool append(const Outlet *outlet, const char *text, Error *error) {
    return dprintf(outlet->pgn, "%s", text) >= 0 ||
           FAIL_SYSTEM(error, "cannot write %s: %s", outlet->line->pgn, strerror(errno));
}

/* The CRC-32 of zlib, which nothing else in arena needs. */
static void add_to_checksum(uint32_t *sum, int byte) {
    uint32_t rest = ~*sum ^ (unsigned char)byte;
    for (int bit = 0; bit < 8; bit++)
        rest = rest >> 1 ^ (rest & 1 ? 0xEDB88320 : 0);
    *sum = ~rest;
}

bool pgn_file_add(Outlet *outlet, const Replay *replay, const StoredGame *game, Error *error) {
    const Fastchess *line = outlet->line;
    AUTO(FILE) *earlier = line->sums_pgn && !outlet->summed ? reopen(line) : NULL;
    for (int byte = 0; earlier && (byte = getc(earlier)) != EOF;)
        add_to_checksum(&outlet->checksum, byte);
    outlet->summed = true;
    AUTO(Text) pgn = {0};
    pgn_add_game(replay, game, &line->detail, &pgn);
    if (!append(outlet, pgn.bytes, error))
        return false;
    for (size_t i = 0; line->sums_pgn && i < pgn.length; i++)
        add_to_checksum(&outlet->checksum, pgn.bytes[i]);
    if (line->sums_pgn)
        print_line("File %s has CRC32: 0x%" PRIx32, line->pgn, outlet->checksum);
    return true;
}

/* What the file holds. A game's text has the time of every move, and so tells it from others. */
typedef struct {
    Outlet *outlet;
    Replay replay;
    Map games; /* how many there are of each, by its hash */
    Text tail; /* of a game that was cut short */
} Written;

static int64_t *count_of(Written *written, const Text *game) {
    return map_at(&written->games, number_hex(hash_string(0, text_string(game))).text, int64_t);
}

static bool add_if_missing(void *context, const StoredGame *game, Error *error) {
    Written *written = context;
    const Outlet *outlet = written->outlet;
    if (!replay_stored_game(&written->replay, game, error))
        return false;
    AUTO(Text) pgn = {0};
    pgn_add_game(&written->replay, game, &outlet->line->detail, &pgn);
    if (--*count_of(written, &pgn) >= 0)
        return true;
    const size_t begun = written->tail.length;
    const bool goes_on = strncmp(pgn.bytes, text_string(&written->tail), begun) == 0;
    text_clear(&written->tail);
    return goes_on ? append(outlet, pgn.bytes + begun, error)
                   : append(outlet, "\n\n", error) && append(outlet, pgn.bytes, error);
}

bool pgn_file_complete(Outlet *outlet, Store *store, Suite *suite, Error *error) {
    AUTO(FILE) *file = reopen(outlet->line);
    if (!file)
        return true;
    Written written = {.outlet = outlet};
    AUTO_FREE char *line = NULL;
    size_t size = 0;
    for (bool after_tag = false; getline(&line, &size, file) > 0; after_tag = *line == '[') {
        text_add(&written.tail, line);
        if (*line == '\n' && !after_tag) { /* the blank line after a game's moves */
            ++*count_of(&written, &written.tail);
            text_clear(&written.tail);
        }
    }
    bool ok = true;
    for (size_t i = 0; ok && i < suite->entries.count; i++) {
        SuiteEntry *entry = &suite->entries.items[i];
        ok = store_open_entry(store, entry, error);
        if (ok && entry->run && entry->run->tally.games > 0) {
            ok = replay_open(&written.replay, NULL, entry->run, error) &&
                 store_each_game(store, &(GameFilter){.run = entry->run->id}, add_if_missing,
                                 &written, error);
            replay_close(&written.replay);
        }
        suite_close_entry(suite, entry);
    }
    map_free(&written.games);
    text_free(&written.tail);
    return ok;
}
