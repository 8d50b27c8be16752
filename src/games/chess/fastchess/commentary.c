#include "base/map.h"
#include "base/number.h"
#include "base/str.h"
#include "bench/store/entries.h"
#include "cli/print.h"
#include "cli/views/pasted_results.h"
#include "games/chess/fastchess/fastchess.h"
#include "games/chess/pgn.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/stat.h>

typedef struct {
    const Fastchess *line;
    Store *store;
    int pgn;
    LogFile *log;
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
    const char *a = run->spec.players[ROLE_A].time_control;
    const char *b = run->spec.players[ROLE_B].time_control;
    const char *book = self->line->book;
    if (self->reported == run->tally.games)
        return;
    self->reported = run->tally.games;
    print_line("%s", rule);
    print_line("Results of %s vs %s (%s%s%s%s%s):", run_player_name(run, ROLE_A),
               run_player_name(run, ROLE_B), a, str_equal(a, b) ? "" : " - ",
               str_equal(a, b) ? "" : b, book ? ", " : "", book ? basename(book) : "");
    pasted_results_print(run);
    print_line("%s", rule);
}

static void tell_forfeit(const Commentary *self, const StoredGame *game) {
    Error remark;
    error_set(&remark, ERROR_SYSTEM, "%s forfeits game %" PRIu64,
              run_player_name(self->run, game->record.result.forfeiter),
              self->earlier_games + game->index + 1);
    violation_describe(&game->violation, &remark);
    print_warning("%s", remark.message);
    log_file_add(self->log, "%s", remark.message);
}

static PgnDetail detail_of(const Fastchess *line) {
    return (PgnDetail){line->pgn_nodes, line->pgn_selective_depth};
}

static bool add_to_pgn(const Commentary *self, const char *text, Error *error) {
    return dprintf(self->pgn, "%s", text) >= 0 ||
           FAIL_SYSTEM(error, "cannot write %s: %s", self->line->pgn, strerror(errno));
}

static bool tell_game(void *context, const StoredGame *game, Error *error) {
    Commentary *self = context;
    if (!replay_stored_game(&self->replay, game, error))
        return false;
    AUTO(Text) pgn = {0};
    AUTO(Text) outcome = {0};
    pgn_add_outcome(&self->replay, game, &outcome);
    if (self->line->pgn)
        pgn_add_game(&self->replay, game, detail_of(self->line), &pgn);
    const bool written = !self->line->pgn || add_to_pgn(self, pgn.bytes, error);
    print_line("Finished game %" PRIu64 " (%s vs %s): %s", self->earlier_games + game->index + 1,
               run_player_name(self->run, referee_role(game->index, 0)),
               run_player_name(self->run, referee_role(game->index, 1)), outcome.bytes);
    if (game->record.result.forfeiter != ROLE_NONE)
        tell_forfeit(self, game);
    run_add_game(&self->told, &game->record.result, 0);
    const uint64_t interval = 2 * (uint64_t)self->line->rating_interval;
    if (interval && self->told.tally.games % interval == 0)
        report(self);
    return written;
}

/* A failure stops the play as Ctrl-C would, so that no more games go untold. */
static void catch_up(void *context, const Run *run) {
    Commentary *self = context;
    if (self->failure.kind != ERROR_NONE || self->told.tally.games == run->tally.games)
        return;
    const GameFilter untold = {.run = run->id, .first = self->told.tally.games};
    if (!store_each_game(self->store, &untold, tell_game, self, &self->failure))
        raise(SIGINT);
    fflush(NULL);
}

static void warn(void *context, const char *warning) {
    print_warning("%s", warning);
}

static void begin_match(void *context, const Suite *suite, size_t index) {
    Commentary *self = context;
    self->run = suite->entries[index].run;
    self->told = *self->run;
    self->reported = self->told.tally.games;
    if (!replay_open(&self->replay, self->run, &self->failure))
        raise(SIGINT);
}

static void tell_verdict(const Run *run) {
    const SequentialTest *test = &run->spec.test;
    const Caveat caveat = run_caveat(run);
    if (tally_repeats_one_pair(&run->tally))
        print_warning("every pair was the same two games, which is one sample; add -openings");
    else if (*caveat.text)
        print_warning("%s", caveat.text);
    if (run->test.verdict == VERDICT_PASS || run->test.verdict == VERDICT_FAIL)
        print_line("SPRT ([%.2f, %.2f]) completed - H%d was accepted", test_elo(test, false),
                   test_elo(test, true), run->test.verdict == VERDICT_PASS);
}

static void end_match(void *context, const Suite *suite, size_t index) {
    Commentary *self = context;
    const Run *run = suite->entries[index].run;
    if (self->run) {
        catch_up(self, run);
        report(self);
        tell_verdict(run);
        replay_close(&self->replay);
    }
    self->run = NULL;
    self->earlier_games += run->tally.games;
}

bool commentary_play(Runner runner, Suite *suite, const Fastchess *line, int pgn, LogFile *log,
                     Error *error) {
    Commentary *self = memory_new(1, sizeof *self);
    *self = (Commentary){.line = line, .store = runner.store, .pgn = pgn, .log = log};
    runner.on_progress = catch_up;
    runner.on_warning = warn;
    runner.context = self;
    const SuiteListener listener = {begin_match, end_match, self, .hears_stop = true};
    bool ok = suite_play(&runner, suite, &listener, error);
    if (self->failure.kind != ERROR_NONE) {
        *error = self->failure;
        ok = false;
    }
    free(self);
    return ok;
}

/* What a PGN file holds. A game's text has the time of every move, and so tells it from others. */
typedef struct {
    Commentary writer;
    Map games; /* by the hash of each */
    Text tail; /* of a game that was cut short */
} Written;

static NumberText key_of(const Text *game) {
    return number_hex(hash_string(0, text_string(game)));
}

/* A game ends at the blank line after its moves. */
static bool read_written(const char *path, Written *written, Error *error) {
    FILE *file = fopen(path, "re");
    if (!file)
        return FAIL_INPUT(error, "cannot read %s: %s", path, strerror(errno));
    AUTO_FREE char *line = NULL;
    size_t size = 0;
    for (bool after_tag = false; getline(&line, &size, file) > 0; after_tag = *line == '[') {
        text_add(&written->tail, line);
        if (*line == '\n' && !after_tag) {
            map_add(&written->games, key_of(&written->tail).text);
            text_clear(&written->tail);
        }
    }
    fclose(file);
    return true;
}

static bool add_if_missing(void *context, const StoredGame *game, Error *error) {
    Written *written = context;
    Commentary *self = &written->writer;
    if (!replay_stored_game(&self->replay, game, error))
        return false;
    AUTO(Text) pgn = {0};
    pgn_add_game(&self->replay, game, detail_of(self->line), &pgn);
    if (map_find(&written->games, key_of(&pgn).text))
        return true;
    const size_t begun = written->tail.length;
    const bool goes_on = strncmp(pgn.bytes, text_string(&written->tail), begun) == 0;
    text_clear(&written->tail);
    return goes_on ? add_to_pgn(self, pgn.bytes + begun, error)
                   : add_to_pgn(self, "\n\n", error) && add_to_pgn(self, pgn.bytes, error);
}

static bool complete_match(Written *written, SuiteEntry *entry, Error *error) {
    Commentary *self = &written->writer;
    bool ok = store_open_entry(self->store, entry, error);
    if (ok && entry->run && entry->run->tally.games > 0) {
        ok = replay_open(&self->replay, entry->run, error) &&
             store_each_game(self->store, &(GameFilter){.run = entry->run->id}, add_if_missing,
                             written, error);
        replay_close(&self->replay);
    }
    suite_close_entry(entry);
    return ok;
}

bool commentary_complete_pgn(Store *store, Suite *suite, const Fastchess *line, int pgn,
                             Error *error) {
    struct stat status;
    if (!line->pgn || stat(line->pgn, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    Written written = {.writer = {.line = line, .store = store, .pgn = pgn}};
    bool ok = read_written(line->pgn, &written, error);
    for (size_t i = 0; ok && i < suite->count; i++)
        ok = complete_match(&written, &suite->entries[i], error);
    map_free(&written.games);
    text_free(&written.tail);
    return ok;
}
