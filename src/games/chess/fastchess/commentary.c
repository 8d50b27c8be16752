#include "games/chess/fastchess/commentary.h"

#include "base/str.h"
#include "cli/print.h"
#include "cli/views/pasted_results.h"
#include "games/chess/pgn_export.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>

typedef struct {
    const Fastchess *line;
    Store *store;
    FILE *pgn, *log;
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
    if (self->log)
        fprintf(self->log, "%s\n", remark.message);
}

static bool tell_game(void *context, const StoredGame *game, Error *error) {
    Commentary *self = context;
    if (!replay_stored_game(&self->replay, game, error))
        return false;
    Text pgn = {0};
    Text outcome = {0};
    const PgnDetail detail = {self->line->pgn_nodes, self->line->pgn_selective_depth};
    pgn_export_game(&self->replay, game, detail, self->pgn ? &pgn : NULL, &outcome);
    const bool written =
        !self->pgn || (fputs(pgn.bytes, self->pgn) >= 0 && !fflush(self->pgn)) ||
        FAIL_SYSTEM(error, "cannot write %s: %s", self->line->pgn, strerror(errno));
    print_line("Finished game %" PRIu64 " (%s vs %s): %s", self->earlier_games + game->index + 1,
               run_player_name(self->run, referee_role(game->index, 0)),
               run_player_name(self->run, referee_role(game->index, 1)), outcome.bytes);
    text_free(&pgn);
    text_free(&outcome);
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

bool commentary_play(Runner runner, Suite *suite, const Fastchess *line, FILE *pgn, FILE *log,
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
