/* Testing frameworks search these lines for certain words, on stderr too. */
#include "bench/store/suites.h"
#include "bench/suite/suite_play.h"
#include "cli/print.h"
#include "cli/views/views.h"
#include "games/chess/fastchess/fastchess.h"
#include "games/chess/uci/engine.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

/* ---- Warnings ---- */

static void break_off(Outlet *outlet) {
    outlet->broken_off = true;
    interrupt_request();
}

PRINTF_LIKE(2) static void warn(Outlet *outlet, const char *format, ...) {
    AUTO(Text) text = {0};
    PASS_FORMAT(format, text_format_list, &text);
    print_line("Warning; %s", text.bytes);
    log_file_add(outlet->log, "Warning; %s", text.bytes);
    if (outlet->line->stops_at_warning)
        break_off(outlet);
}

static void hear_engine(void *context, const UciWarning *warning) {
    Outlet *outlet = context;
    if (warning->of_mate && !outlet->line->checks_mates)
        return;
    const char *moves = warning->line ? warning->position + strlen("position") : "";
    AUTO_FREE char *start = uci_next_phrase(&moves, "moves");
    moves += *moves == ' ';
    flockfile(stdout);
    if (warning->line && outlet->line->throwaway)
        warn(outlet, "%s :: Info; %s :: Position; %s :: Moves; %s", warning->text, warning->line,
             start, moves);
    else
        warn(outlet, "%s", warning->text);
    if (warning->line && !outlet->line->throwaway) {
        print_line("Info; %s", warning->line);
        print_line("Position; %s", start);
        print_line("Moves; %s", moves);
    }
    fflush(stdout);
    funlockfile(stdout);
}

void commentary_watch(Outlet *outlet) {
    uci_watch(outlet ? (UciWatcher){hear_engine, outlet, outlet->line->pause} : (UciWatcher){0});
}

/* What only arena would say is kept from a framework, which might count it as a crash. */
static void remark(const Outlet *outlet, const char *text) {
    if (!outlet->line->throwaway)
        print_warning("%s", text);
    log_file_add(outlet->log, "%s", text);
}

/* ---- Games and results ---- */

typedef struct {
    uint64_t timeouts, crashes;
} Mishaps;

typedef struct {
    Outlet *outlet;
    Store *store;
    uint32_t checksum;      /* of the PGN so far */
    Map mishaps;            /* by the engine's name */
    uint64_t earlier_games; /* of the matches before this one */
    const Run *run;         /* that is being played, or NULL */
    Run told;               /* a shallow copy, which has only the games that have been told of */
    uint64_t reported;      /* its games at the latest block of results */
    Replay replay;
    Error failure;
} Commentary;

static void report(Commentary *self) {
    static const char rule[] = "--------------------------------------------------";
    const Run *run = &self->told;
    const char *a = run->plan.players[ROLE_A].time_control;
    const char *b = run->plan.players[ROLE_B].time_control;
    const char *book = self->outlet->line->book;
    if (self->reported == run->tally.games)
        return;
    self->reported = run->tally.games;
    print_line("%s", rule);
    print_line("Results of %s vs %s (%s%s%s%s%s):", run_player_name(run, ROLE_A),
               run_player_name(run, ROLE_B), a, str_equal(a, b) ? "" : " - ",
               str_equal(a, b) ? "" : b, book ? ", " : "", book ? basename(book) : "");
    summary_print_pasted(run);
    print_line("%s", rule);
}

static void warn_of_mates(const Commentary *self, const StoredGame *game) {
    const Transcript *transcript = &self->replay.transcript;
    for (size_t i = 1; i < transcript->count; i++) {
        const int64_t first = uci_mate_in(transcript->plies[i - 1].note.score);
        const int64_t second = uci_mate_in(transcript->plies[i].note.score);
        const unsigned side = transcript->plies[i].before.turn.side;
        if (first * second > 0)
            warn(
                self->outlet,
                "Sign mismatch in mate scores %" PRId64 " and %" PRId64 " from %s (%s) and %s (%s)",
                first, second, run_player_name(self->run, referee_role(game->index, !side)),
                chess_side_name(!side), run_player_name(self->run, referee_role(game->index, side)),
                chess_side_name(side));
    }
}

static void warn_of_move(Outlet *outlet, const char *name, const char *reply) {
    const bool has_move = uci_word_is(uci_next_word(&reply), "bestmove");
    const UciWord move = uci_next_word(&reply);
    if (!has_move || !move.length) {
        warn(outlet, "No bestmove found from %s", name);
        warn(outlet, "Illegal move <none> played by %s", name);
        return;
    }
    if (!uci_is_move(move))
        warn(outlet,
             "Move does not match uci move format, lowercase and 4/5 chars. Move %.*s played by %s",
             (int)move.length, move.text, name);
    warn(outlet, "Illegal move %.*s played by %s", (int)move.length, move.text, name);
}

static void tell_forfeit(Commentary *self, const StoredGame *game, uint64_t number) {
    Outlet *outlet = self->outlet;
    const Violation *violation = &game->violation;
    const char *name = run_player_name(self->run, game->record.result.forfeiter);
    Error story;
    error_set(&story, ERROR_SYSTEM, "%s forfeits game %" PRIu64, name, number);
    violation_describe(violation, &story);
    remark(outlet, story.message);
    if (violation->cause == CAUSE_ILLEGAL_MOVE || violation->cause == CAUSE_BAD_REPLY) {
        warn_of_move(outlet, name, violation->reply);
        return;
    }
    map_at(&self->mishaps, name, Mishaps)->crashes++;
    if (violation->cause == CAUSE_TIMEOUT)
        warn(outlet, "Engine %s is not responsive", name);
    if (!outlet->line->recovers && !outlet->broken_off)
        print_line(
            "Game %" PRIu64
            " stalled / disconnected and no recover option set for engine, stopping tournament.",
            number);
    if (!outlet->line->recovers || outlet->line->stops_at_warning)
        break_off(outlet);
}

static void tell_faults(Commentary *self, const StoredGame *game, uint64_t number) {
    warn_of_mates(self, game);
    if (game->record.result.forfeiter != ROLE_NONE)
        tell_forfeit(self, game, number);
    if (game->record.result.ending != ENDING_TIME)
        return;
    const Role late = referee_role(game->index, self->replay.transcript.end.turn.side);
    map_at(&self->mishaps, run_player_name(self->run, late), Mishaps)->timeouts++;
    if (self->outlet->line->stops_at_warning)
        break_off(self->outlet);
}

/* The CRC-32 of zlib, which nothing else in arena needs. */
static uint32_t add_to_checksum(uint32_t sum, const char *bytes, size_t size) {
    sum = ~sum;
    for (size_t i = 0; i < size; i++) {
        sum ^= (unsigned char)bytes[i];
        for (int bit = 0; bit < 8; bit++)
            sum = sum >> 1 ^ (sum & 1 ? 0xEDB88320 : 0);
    }
    return ~sum;
}

static bool add_to_pgn(const Outlet *outlet, const char *text, Error *error) {
    return dprintf(outlet->pgn, "%s", text) >= 0 ||
           FAIL_SYSTEM(error, "cannot write %s: %s", outlet->line->pgn, strerror(errno));
}

static bool write_game(Commentary *self, const StoredGame *game, Error *error) {
    const Fastchess *line = self->outlet->line;
    AUTO(Text) pgn = {0};
    pgn_add_game(&self->replay, game, &line->detail, &pgn);
    if (!add_to_pgn(self->outlet, pgn.bytes, error))
        return false;
    if (line->sums_pgn) {
        self->checksum = add_to_checksum(self->checksum, pgn.bytes, pgn.length);
        print_line("File %s has CRC32: 0x%" PRIx32, line->pgn, self->checksum);
    }
    return true;
}

static bool tell_game(void *context, const StoredGame *game, Error *error) {
    Commentary *self = context;
    const Fastchess *line = self->outlet->line;
    const uint64_t number = self->earlier_games + game->index + 1;
    if (!replay_stored_game(&self->replay, game, error))
        return false;
    AUTO(Text) outcome = {0};
    pgn_add_outcome(&self->replay, game, &outcome);
    flockfile(stdout);
    tell_faults(self, game, number);
    const bool written = !line->pgn || write_game(self, game, error);
    print_line("Finished game %" PRIu64 " (%s vs %s): %s", number,
               run_player_name(self->run, referee_role(game->index, 0)),
               run_player_name(self->run, referee_role(game->index, 1)), outcome.bytes);
    run_add_game(&self->told, &game->record.result, 0);
    if (line->rating_interval && self->told.tally.games % (uint64_t)line->rating_interval == 0)
        report(self);
    funlockfile(stdout);
    return written;
}

/* A failure stops the play as Ctrl-C would, so that no more games go untold. */
static void catch_up(Commentary *self, const Run *run) {
    if (self->failure.kind != ERROR_NONE || self->told.tally.games == run->tally.games)
        return;
    const GameFilter untold = {.run = run->id, .first = self->told.tally.games};
    if (!store_each_game(self->store, &untold, tell_game, self, &self->failure))
        interrupt_request();
    fflush(NULL);
}

/* fastchess gives up on no engine, however many games it forfeits. */
static void begin_match(Commentary *self, Run *run) {
    run->outlasts_forfeits = true;
    self->run = run;
    self->told = *self->run;
    self->reported = self->told.tally.games;
    if (!replay_open(&self->replay, NULL, self->run, &self->failure))
        interrupt_request();
}

static void tell_verdict(Outlet *outlet, const Run *run) {
    const SequentialTest *test = &run->plan.test;
    const Caveat caveat = run_caveat(run);
    if (run->failure && run->culprit != ROLE_NONE) {
        print_line("Fatal; %s engine startup failure: %.*s", run_player_name(run, run->culprit),
                   (int)strcspn(run->failure, "\n"), run->failure);
        remark(outlet, run->failure);
        break_off(outlet);
    } else if (tally_repeats_one_pair(&run->tally)) {
        remark(outlet, "every pair was the same two games, which is one sample; add -openings");
    } else if (*caveat.text) {
        remark(outlet, caveat.text);
    }
    if (run->test.verdict == VERDICT_PASS || run->test.verdict == VERDICT_FAIL)
        print_line("SPRT ([%.2f, %.2f]) completed - H%d was accepted", test_elo(test, false),
                   test_elo(test, true), run->test.verdict == VERDICT_PASS);
}

static void end_match(Commentary *self, const Run *run) {
    if (self->run) {
        catch_up(self, run);
        report(self);
        tell_verdict(self->outlet, run);
        replay_close(&self->replay);
    }
    self->run = NULL;
    self->earlier_games += run->tally.games;
}

static void hear(void *context, const Event *event) {
    Commentary *self = context;
    if (event->kind == EVENT_WARNING)
        remark(self->outlet, event->text);
    else if (event->kind == EVENT_PROGRESS)
        catch_up(self, event->run);
    else if (event->kind == EVENT_ENTRY_BEGINS)
        begin_match(self, event->entry->run);
    else if (event->entry)
        end_match(self, event->entry->run);
}

static void tell_mishaps(const Map *mishaps) {
    if (mishaps->count > 0)
        putchar('\n');
    vector_for (entry, mishaps) {
        const Mishaps *own = entry->value;
        print_line("Player: %s", entry->key);
        print_line("  Timeouts: %" PRIu64, own->timeouts);
        print_line("  Crashed: %" PRIu64, own->crashes);
    }
    if (mishaps->count > 0)
        putchar('\n');
}

/* NULL unless the PGN is a plain file that can be read. */
static FILE *reopen_pgn(const Fastchess *line) {
    struct stat status;
    const bool is_plain = line->pgn && stat(line->pgn, &status) == 0 && S_ISREG(status.st_mode);
    return is_plain ? fopen(line->pgn, "re") : NULL;
}

static uint32_t checksum_of_pgn(const Fastchess *line) {
    AUTO(FILE) *file = line->sums_pgn ? reopen_pgn(line) : NULL;
    uint32_t sum = 0;
    char chunk[4096];
    while (file && !feof(file) && !ferror(file))
        sum = add_to_checksum(sum, chunk, fread(chunk, 1, sizeof chunk, file));
    return sum;
}

bool commentary_play(Runner *runner, Suite *suite, Outlet *outlet, Error *error) {
    AUTO_FREE Commentary *self = memory_new(1, sizeof *self);
    *self = (Commentary){
        .outlet = outlet, .store = runner->store, .checksum = checksum_of_pgn(outlet->line)};
    const Sink usual = runner->sink;
    runner->sink = (Sink){hear, self};
    const bool played = suite_play(runner, suite, error);
    runner->sink = usual;
    tell_mishaps(&self->mishaps);
    map_free(&self->mishaps);
    if (self->failure.kind != ERROR_NONE)
        *error = self->failure;
    else if (played || (outlet->broken_off && error->kind == ERROR_INTERRUPTED))
        error->kind = ERROR_NONE;
    return error->kind == ERROR_NONE;
}

/* ---- Games that the PGN lacks ---- */

/* What the file holds. A game's text has the time of every move, and so tells it from others. */
typedef struct {
    Outlet *outlet;
    Replay replay;
    Map games; /* how many there are of each, by its hash */
    Text tail; /* of a game that was cut short */
} Written;

static size_t *count_of(Written *written, const Text *game) {
    return map_at(&written->games, number_hex(hash_string(0, text_string(game))).text, size_t);
}

/* A game ends at the blank line after its moves. */
static void read_written(FILE *file, Written *written) {
    AUTO_FREE char *line = NULL;
    size_t size = 0;
    for (bool after_tag = false; getline(&line, &size, file) > 0; after_tag = *line == '[') {
        text_add(&written->tail, line);
        if (*line == '\n' && !after_tag) {
            ++*count_of(written, &written->tail);
            text_clear(&written->tail);
        }
    }
}

static bool add_if_missing(void *context, const StoredGame *game, Error *error) {
    Written *written = context;
    const Outlet *outlet = written->outlet;
    if (!replay_stored_game(&written->replay, game, error))
        return false;
    AUTO(Text) pgn = {0};
    pgn_add_game(&written->replay, game, &outlet->line->detail, &pgn);
    size_t *count = count_of(written, &pgn);
    if (*count > 0) {
        --*count;
        return true;
    }
    const size_t begun = written->tail.length;
    const bool goes_on = strncmp(pgn.bytes, text_string(&written->tail), begun) == 0;
    text_clear(&written->tail);
    return goes_on ? add_to_pgn(outlet, pgn.bytes + begun, error)
                   : add_to_pgn(outlet, "\n\n", error) && add_to_pgn(outlet, pgn.bytes, error);
}

static bool complete_match(Store *store, const Suite *suite, Written *written, SuiteEntry *entry,
                           Error *error) {
    bool ok = store_open_entry(store, entry, error);
    if (ok && entry->run && entry->run->tally.games > 0) {
        ok = replay_open(&written->replay, NULL, entry->run, error) &&
             store_each_game(store, &(GameFilter){.run = entry->run->id}, add_if_missing, written,
                             error);
        replay_close(&written->replay);
    }
    suite_close_entry(suite, entry);
    return ok;
}

bool commentary_complete_pgn(Store *store, Suite *suite, Outlet *outlet, Error *error) {
    AUTO(FILE) *file = reopen_pgn(outlet->line);
    if (!file)
        return true;
    Written written = {.outlet = outlet};
    read_written(file, &written);
    bool ok = true;
    for (size_t i = 0; ok && i < suite->entries.count; i++)
        ok = complete_match(store, suite, &written, &suite->entries.items[i], error);
    map_free(&written.games);
    text_free(&written.tail);
    return ok;
}
