#include "bench/runner/replay.h"
#include "base/number.h"
#include "base/str.h"
#include "bench/export/game_json.h"
#include "cli/flags/position_flags.h"
#include "cli/output.h"
#include "cli/views/annotation.h"
#include "cli/views/summary.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    const Args *args;
    Replay replay;
    bool shown;
} Viewing;

static void put_note(const MoveNote *note, json_t *json) {
    if (note->present)
        json_put(json, "seconds", json_real(note->seconds));
    if (note->scored)
        json_put(json, "score", json_integer(note->score));
    if (note->depth > 0)
        json_put(json, "depth", json_integer(note->depth));
}

static void print_note(const MoveNote *note) {
    Text line = {0};
    text_add(&line, number_duration(note->seconds).text);
    if (note->scored)
        text_format(&line, ", score %+" PRId32, note->score);
    if (note->depth > 0)
        text_format(&line, ", depth %d", note->depth);
    output_line("   %s", line.bytes);
    text_free(&line);
}

/* `reviews` is NULL without --analyse. */
static void print_json(const Replay *replay, const StoredGame *stored, const MoveReview *reviews) {
    const Game *game = replay->rules.game;
    const Transcript *transcript = &replay->transcript;
    char position[STATE_TEXT_SIZE];
    char move[MOVE_TEXT_SIZE];
    json_t *plies = json_array();
    for (size_t i = 0; i < transcript->count; i++) {
        const Ply *ply = &transcript->plies[i];
        game_format_state(game, &ply->before, position);
        game_format_move(game, &ply->before, ply->move, move);
        json_array_append_new(plies, json_pack("{ss ss ss}", "player", role_names[ply->role],
                                               "position", position, "move", move));
        put_note(&ply->note, json_array_get(plies, i));
        if (reviews)
            annotation_put(game, ply, &reviews[i], json_array_get(plies, i));
    }
    json_t *json = game_json(replay->run->id, stored);
    game_format_state(game, &transcript->end, position);
    json_put(json, "plies", plies);
    json_put(json, "end", json_string(position));
    output_json(json);
}

static void print_ending(const Replay *replay, const StoredGame *stored) {
    const Run *run = replay->run;
    const Role mover = referee_role(stored->index, replay->transcript.end.turn.side);
    const GameResult *result = &stored->record.result;
    const int points = abs(result->points);
    if (result->forfeiter != ROLE_NONE) {
        output_styled(STYLE_BAD, "%s forfeits: %s", run_player_name(run, result->forfeiter),
                      cause_name(stored->violation.cause));
        summary_print_violation(&stored->violation, "  ");
    } else if (result->ending == ENDING_RESIGNATION) {
        output_line("%s resigns.", run_player_name(run, mover));
    } else if (!str_equal(stored->ending, ending_name(NULL, ENDING_RULES))) {
        output_line("The game ends by %s.", stored->ending);
    }
    if (points == 0)
        output_styled(STYLE_BOLD, "A draw after %" PRIu32 " moves.", result->moves);
    else
        output_styled(STYLE_BOLD, "%s (%s) wins %d point%s after %" PRIu32 " moves.",
                      run_player_name(run, result->points > 0 ? ROLE_A : ROLE_B),
                      result->points > 0 ? "A" : "B", points, points == 1 ? "" : "s",
                      result->moves);
}

static void print_boards(const Replay *replay, const StoredGame *stored,
                         const MoveReview *reviews) {
    const Run *run = replay->run;
    const Game *game = replay->rules.game;
    const Transcript *transcript = &replay->transcript;
    output_styled(STYLE_BOLD, "Run %" PRId64 ", game %" PRIu64 ": %s, %s (first) against %s",
                  run->id, stored->index, run->spec.game,
                  run_player_name(run, referee_role(stored->index, 0)),
                  run_player_name(run, referee_role(stored->index, 1)));
    for (size_t i = 0; i < transcript->count; i++) {
        const Ply *ply = &transcript->plies[i];
        char move[MOVE_TEXT_SIZE];
        game_format_move(game, &ply->before, ply->move, move);
        putchar('\n');
        position_print(game, &ply->before);
        output_line("%zu. %s (%s): %s", i + 1, run_player_name(run, ply->role),
                    ply->role == ROLE_A ? "A" : "B", move);
        if (ply->note.present)
            print_note(&ply->note);
        if (reviews)
            annotation_print_ply(game, ply, &reviews[i]);
    }
    putchar('\n');
    position_print(game, &transcript->end);
    print_ending(replay, stored);
    if (reviews)
        annotation_print_summary(replay, reviews);
}

static bool show(Viewing *viewing, const StoredGame *stored, Error *error) {
    MoveReview *reviews = NULL;
    if (args_has(viewing->args, "analyse") && !(reviews = annotation_make(&viewing->replay, error)))
        return false;
    (args_has(viewing->args, "json") ? print_json : print_boards)(&viewing->replay, stored,
                                                                  reviews);
    free(reviews);
    viewing->shown = true;
    return true;
}

static bool show_stored(void *context, const StoredGame *stored, Error *error) {
    Viewing *viewing = context;
    return replay_stored_game(&viewing->replay, stored, error) && show(viewing, stored, error);
}

/* For a run that kept only a summary: there is no row, but the latest games' hashes remain. */
static bool show_unstored(Viewing *viewing, uint64_t index, Error *error) {
    Replay *replay = &viewing->replay;
    if (!replay_check_recent(replay, error) || !replay_from_seed(replay, index, error))
        return false;
    StoredGame game = {.index = index,
                       .record = {.result = replay->transcript.result, .luck = NAN}};
    str_fit(game.ending, sizeof game.ending,
            ending_name(replay->rules.game, game.record.result.ending));
    return show(viewing, &game, error);
}

static bool view_game(Store *store, const Run *run, uint64_t index, const Args *args,
                      Error *error) {
    if (index >= run->tally.games)
        return FAIL_INPUT(
            error, "run %" PRId64 " has no game %" PRIu64 "; it has %" PRIu64 ", numbered from 0",
            run->id, index, run->tally.games);
    Viewing viewing = {.args = args};
    const GameFilter filter = {.run = run->id, .first = index, .limit = 1};
    const bool ok = replay_open(&viewing.replay, run, error) &&
                    store_each_game(store, &filter, show_stored, &viewing, error) &&
                    (viewing.shown || show_unstored(&viewing, index, error));
    replay_close(&viewing.replay);
    return ok;
}

static Status replay_run(const Args *args, Error *error) {
    int64_t id = 0;
    int64_t index = 0;
    if (!args_operand_integer(args, 0, "RUN", 1, &id, error) ||
        !args_operand_integer(args, 1, "GAME", 0, &index, error))
        return status_of(error);
    Store *store = store_open(args_database(args), STORE_READ, error);
    Run *run = store ? store_load_run(store, id, error) : NULL;
    const bool ok = run && view_game(store, run, (uint64_t)index, args, error);
    run_free(run);
    store_close(store);
    return ok ? STATUS_DONE : status_of(error);
}

static const Flag replay_flags[] = {
    {"analyse", NULL, "mark the costliest moves and the better play, if the game has an analyser"},
    FLAG_DB,
    FLAG_JSON,
    {0},
};

const Command replay_command = {
    .name = "replay",
    .operands = "RUN GAME",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "show a stored game move by move",
    .example = "arena replay 1 0",
    .flags = {replay_flags},
    .run = replay_run,
};
