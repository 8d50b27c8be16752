#include "bench/runner/replay.h"
#include "bench/export/exporter.h"
#include "bench/stats/phrases.h"
#include "cli/flags.h"
#include "cli/judging.h"
#include "cli/print.h"
#include "cli/views/views.h"
#include "report/viewer/viewer.h"

#include <inttypes.h>

/* Here and below `reviews` is NULL without --analyse. */
static void print_as_json(const Replay *replay, const Judge *judge, const MoveReview *reviews) {
    const Game *game = replay->rules.game;
    const Transcript *transcript = &replay->transcript;
    json_t *plies = json_array();
    for (size_t i = 0; i < transcript->count; i++) {
        const Ply *ply = &transcript->plies[i];
        json_t *entry = json_pack("{ss}", "player", role_names[ply->role]);
        annotation_put_ply(game, ply, entry);
        if (ply->note.present)
            json_put(entry, "seconds", json_real(ply->note.seconds));
        if (ply->note.scored)
            json_put(entry, "score", json_integer(ply->note.score));
        if (ply->note.depth > 0)
            json_put(entry, "depth", json_integer(ply->note.depth));
        if (ply->note.info)
            json_put(entry, "info", json_loads(ply->note.info, 0, NULL));
        if (reviews)
            annotation_put(judge, ply, &reviews[i], entry);
        json_array_append_new(plies, entry);
    }
    json_t *json = game_json(replay->run->id, &replay->game);
    if (transcript->history->opening > 0)
        json_put(json, "opening", transcript_opening(game, transcript));
    json_put(json, "plies", plies);
    json_put(json, "end", json_string(state_text(game, &transcript->end).text));
    if (reviews)
        json_put(json, "judge", json_from_text(judge->entrant->spec));
    print_json(json);
}

static void print_ending(const Replay *replay, const StoredGame *stored) {
    const Run *run = replay->run;
    const Role mover = referee_role(stored->index, replay->transcript.end.turn.side);
    const GameResult *result = &stored->record.result;
    const int points = abs(result->points);
    if (result->forfeiter != ROLE_NONE) {
        print_styled(STYLE_BAD, "%s forfeits: %s", run_player_name(run, result->forfeiter),
                     cause_name(stored->violation.cause));
        summary_print_violation(&stored->violation, "  ");
    } else if (result->ending == ENDING_RESIGNATION) {
        print_line("%s resigns.", run_player_name(run, mover));
    } else if (!isnan(result->margin)) {
        print_line("The game ends by %s: %s.", stored->ending, phrase_margin(result).text);
    } else if (!str_equal(stored->ending, ending_name(NULL, ENDING_RULES))) {
        print_line("The game ends by %s.", stored->ending);
    }
    const Phrase moves = phrase_count(result->moves, "move");
    if (points == 0)
        print_styled(STYLE_BOLD, "A draw after %s.", moves.text);
    else
        print_styled(STYLE_BOLD, "%s (%s) wins %s after %s.",
                     run_player_name(run, result->points > 0 ? ROLE_A : ROLE_B),
                     result->points > 0 ? "A" : "B", phrase_count((uint64_t)points, "point").text,
                     moves.text);
}

static void print_position(const Game *game, const State *state) {
    putchar('\n');
    position_print(game, state);
    print_line("Position: %s", state_text(game, state).text);
}

static void print_boards(const Replay *replay, const Judge *judge, const MoveReview *reviews) {
    const Run *run = replay->run;
    const Game *game = replay->rules.game;
    const Transcript *transcript = &replay->transcript;
    print_styled(STYLE_BOLD, "Run %" PRId64 ", game %" PRIu64 ": %s, %s (first) against %s",
                 run->id, replay->game.index, run->plan.game,
                 run_player_name(run, referee_role(replay->game.index, 0)),
                 run_player_name(run, referee_role(replay->game.index, 1)));
    AUTO_FREE char *opening = transcript_opening_words(game, transcript);
    if (*opening)
        print_line("Opening: %s", opening);
    for (size_t i = 0; i < transcript->count; i++) {
        const Ply *ply = &transcript->plies[i];
        print_position(game, &ply->before);
        print_line("%zu. %s (%s): %s", i + 1, run_player_name(run, ply->role),
                   ply->role == ROLE_A ? "A" : "B", move_text(game, &ply->before, ply->move).text);
        const MoveNote *note = &ply->note;
        if (note->present)
            print_line("   %s%s%s%s%s", number_duration(note->seconds).text,
                       note->scored ? phrase_format(", score %+" PRId32, note->score).text : "",
                       note->depth > 0 ? phrase_format(", depth %d", note->depth).text : "",
                       note->info ? ", info " : "", note->info ? note->info : "");
        if (reviews)
            annotation_print_ply(judge, ply, &reviews[i]);
    }
    print_position(game, &transcript->end);
    print_ending(replay, &replay->game);
    if (reviews)
        annotation_print_summary(judge, replay, reviews);
}

static bool write_page(const Replay *replay, const Judge *judge, const MoveReview *reviews,
                       const char *path, Error *error) {
    const Run *run = replay->run;
    AUTO_FREE char *title = str_format("Run %" PRId64 ", game %" PRIu64 ": %s", run->id,
                                       replay->game.index, run->plan.game);
    AUTO_FREE char *a = str_format("%s (A)", run_player_name(run, ROLE_A));
    AUTO_FREE char *b = str_format("%s (B)", run_player_name(run, ROLE_B));
    AUTO_FREE char *judged = reviews ? judge_describe(judge) : NULL;
    const ViewedGame viewed = {.title = title,
                               .names = {a, b},
                               .game = replay->rules.game,
                               .stored = &replay->game,
                               .transcript = &replay->transcript,
                               .with_evidence = true,
                               .reviews = reviews,
                               .judge = judged};
    return viewer_write_page(&viewed, path, error);
}

static Status replay_run(const Args *args, Error *error) {
    int64_t id = 0;
    int64_t index = 0;
    if (!args_operand_integer(args, 0, "RUN", 1, &id, error) ||
        !args_operand_integer(args, 1, "GAME", 0, &index, error))
        return status_of(error);
    AUTO(Store) *store = args_open_store(args, STORE_READ, error);
    AUTO(Run) *run = store ? store_load_run(store, id, error) : NULL;
    AUTO(Replay) replay = {0};
    if (!run || !replay_open(&replay, args->runner, run, error) ||
        !replay_load(&replay, store, (uint64_t)index, error))
        return status_of(error);
    bool judged = args_has(args, "analyse");
    for (const Flag *flag = judge_flags; flag->name; flag++)
        judged |= args_has(args, flag->name);
    AUTO(Judge) judge = {0};
    AUTO(Reviewer) reviewer = {.judge = &judge};
    AUTO_FREE MoveReview *reviews =
        judged && judge_from_args(args, &replay.rules, run, &judge, error)
            ? reviewer_review(&reviewer, &replay.transcript, error)
            : NULL;
    const char *page = args_text(args, "html");
    if ((judged && !reviews) || (page && !write_page(&replay, &judge, reviews, page, error)))
        return status_of(error);
    if (args_has(args, "json") || !page)
        (args_has(args, "json") ? print_as_json : print_boards)(&replay, &judge, reviews);
    else if (!str_equal(page, "-"))
        print_note("Wrote %s", page);
    return STATUS_DONE;
}

static const Flag replay_flags[] = {
    {"analyse", NULL, "mark the costliest moves and the better play"},
    {"html", "FILE", "write a page that steps through the game"},
    FLAG_TRUST,
    FLAG_DB,
    FLAG_JSON,
    {0},
};

const Command replay_command = {
    .name = "replay",
    .group = TO_SEE,
    .operands = "RUN GAME",
    .summary = "show a stored game move by move",
    .example = "arena replay 1 0",
    .flags = {replay_flags, judge_flags},
    .seats_players = true,
    .run = replay_run,
};
