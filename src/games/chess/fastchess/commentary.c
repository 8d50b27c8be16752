/* Testing frameworks search these lines for certain words, on stderr too. */
#include "cli/print.h"
#include "cli/views/views.h"
#include "games/chess/fastchess/fastchess.h"
#include "games/chess/uci/engine.h"

#include <inttypes.h>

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
    const UciWord shown = has_move && move.length ? move : (UciWord){"<none>", strlen("<none>")};
    if (shown.text != move.text)
        warn(outlet, "No bestmove found from %s", name);
    else if (!uci_is_move(move))
        warn(outlet,
             "Move does not match uci move format, lowercase and 4/5 chars. Move %.*s played by %s",
             (int)move.length, move.text, name);
    warn(outlet, "Illegal move %.*s played by %s", (int)shown.length, shown.text, name);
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

static bool tell_game(void *context, const StoredGame *game, Error *error) {
    Commentary *self = context;
    const Fastchess *line = self->outlet->line;
    const uint64_t number = self->earlier_games + game->index + 1;
    if (!replay_stored_game(&self->replay, game, error))
        return false;
    AUTO(Text) outcome = {0};
    pgn_add_outcome(&self->replay, game, &outcome);
    flockfile(stdout);
    warn_of_mates(self, game);
    if (game->record.result.forfeiter != ROLE_NONE)
        tell_forfeit(self, game, number);
    if (game->record.result.ending == ENDING_TIME) {
        const Role late = referee_role(game->index, self->replay.transcript.end.turn.side);
        map_at(&self->mishaps, run_player_name(self->run, late), Mishaps)->timeouts++;
        if (line->stops_at_warning)
            break_off(self->outlet);
    }
    const bool written = !line->pgn || pgn_file_add(self->outlet, &self->replay, game, error);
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

static void hear(void *context, const Event *event) {
    Commentary *self = context;
    if (event->kind == EVENT_WARNING) {
        remark(self->outlet, event->text);
    } else if (event->kind == EVENT_PROGRESS) {
        catch_up(self, event->run);
    } else if (event->kind == EVENT_ENTRY_BEGINS) {
        event->entry->run->outlasts_forfeits = true; /* fastchess gives up on no engine */
        self->run = event->entry->run;
        self->told = *self->run;
        self->reported = self->told.tally.games;
        if (!replay_open(&self->replay, NULL, self->run, &self->failure))
            interrupt_request();
    } else if (event->entry) {
        if (self->run) {
            catch_up(self, event->entry->run);
            report(self);
            tell_verdict(self->outlet, event->entry->run);
            replay_close(&self->replay);
        }
        self->run = NULL;
        self->earlier_games += event->entry->run->tally.games;
    }
}

bool commentary_play(Runner *runner, Suite *suite, Outlet *outlet, Error *error) {
    AUTO_FREE Commentary *self = memory_new(1, sizeof *self);
    *self = (Commentary){.outlet = outlet, .store = runner->store};
    const Sink usual = runner->sink;
    runner->sink = (Sink){hear, self};
    suite->is_sequential = true;
    const bool played = suite_play(runner, suite, error);
    runner->sink = usual;
    const char *gap = self->mishaps.count > 0 ? "\n" : "";
    fputs(gap, stdout);
    vector_for (entry, &self->mishaps) {
        print_line("Player: %s", entry->key);
        print_line("  Timeouts: %" PRIu64, ((const Mishaps *)entry->value)->timeouts);
        print_line("  Crashed: %" PRIu64, ((const Mishaps *)entry->value)->crashes);
    }
    fputs(gap, stdout);
    map_free(&self->mishaps);
    if (self->failure.kind != ERROR_NONE)
        *error = self->failure;
    else if (played || (outlet->broken_off && error->kind == ERROR_INTERRUPTED))
        error->kind = ERROR_NONE;
    return error->kind == ERROR_NONE;
}
