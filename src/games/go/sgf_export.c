#include "games/go/sgf_export.h"

#include "base/str.h"
#include "bench/match/controls.h"
#include "bench/stats/phrases.h"
#include "games/go/rules/sgf.h"
#include "games/go/rules/text.h"

#include <inttypes.h>
#include <stdlib.h>

static SgfResult result_of(const GameResult *result) {
    if (result->forfeiter != ROLE_NONE)
        return SGF_FORFEIT;
    if (!isnan(result->margin))
        return SGF_COUNTED;
    if (result->points == 0)
        return SGF_DRAW;
    return result->ending == ENDING_RESIGNATION ? SGF_RESIGNATION
           : result->ending == ENDING_TIME      ? SGF_TIME
                                                : SGF_ADJUDICATED;
}

/* The clocks are run again from the time of each move. */
static SgfMove *moves_of(const Transcript *transcript, const History *history, Clocks clocks) {
    SgfMove *moves = memory_new(history->opening + transcript->count + 1, sizeof *moves);
    for (size_t i = 0; i < history->opening; i++)
        moves[i] = (SgfMove){.move = history->steps[i].move,
                             .comment = i + 1 == history->opening ? "The opening ends." : NULL};
    for (size_t i = 0; i < transcript->count; i++) {
        const Ply *ply = &transcript->plies[i];
        Clock *clock = &clocks.of[ply->before.turn.side];
        const bool timed =
            ply->note.present && clock->control.base > 0 && clock_charge(clock, ply->note.seconds);
        moves[history->opening + i] =
            (SgfMove){.move = ply->move, .timed = timed, .seconds_left = clock->left};
    }
    return moves;
}

static void describe_ending(const StoredGame *stored, Text *comment) {
    const GameResult *result = &stored->record.result;
    const bool a_is_black = referee_role(stored->index, GO_BLACK) == ROLE_A;
    text_format(comment, "A is %s. It ends by %s", go_side_name(!a_is_black), stored->ending);
    if (result->forfeiter != ROLE_NONE)
        text_format(comment, ", %s: %s", cause_name(stored->violation.cause),
                    stored->violation.reason);
    else if (!isnan(result->margin))
        text_format(comment, ": %s", phrase_margin(result).text);
    text_add_char(comment, '.');
}

static void write_game(const RecordFile *file, const Replay *replay, const StoredGame *stored) {
    const Run *run = replay->run;
    const Transcript *transcript = &replay->transcript;
    const History *history = transcript->history;
    const GameResult *result = &stored->record.result;
    char *event = run->spec.label ? str_copy(run->spec.label) : str_format("Run %" PRId64, run->id);
    char round[24];
    snprintf(round, sizeof round, "%" PRIu64, stored->index);
    char date[sizeof "2026-07-29"];
    snprintf(date, sizeof date, "%.10s", run->origin.started_at);
    SgfGame game = {
        .event = event,
        .round = round,
        .date = *date ? date : NULL,
        .start = *go_of(&history->start),
        .move_count = history->opening + transcript->count,
        .result = result_of(result),
        .winner = (result->points > 0) != (referee_role(stored->index, GO_BLACK) == ROLE_A),
    };

    Text comment = {0};
    describe_ending(stored, &comment);
    Clocks clocks;
    for (unsigned side = GO_BLACK; side <= GO_WHITE; side++) {
        const Role role = referee_role(stored->index, side);
        const PlayerSpec *player = &run->spec.players[role];
        const TimeControl control = controls_of(player);
        game.names[side] = run_player_name(run, role);
        clocks.of[side] = clock_start(&control, controls_margin(player));
        if (player->time_control)
            text_format(&comment, "\n%s's time control is %s.", go_side_name(side),
                        player->time_control);
    }
    /* SGF has one time control for both sides. */
    const char *shared = run->spec.players[ROLE_A].time_control;
    if (shared && str_equal(shared, run->spec.players[ROLE_B].time_control)) {
        const TimeControl *control = &clocks.of[GO_BLACK].control;
        game.main_seconds = control->base;
        game.overtime =
            control->increment > 0 || control->period || control->base == 0 ? shared : NULL;
    }
    SgfMove *moves = moves_of(transcript, history, clocks);
    game.moves = moves;
    game.comment = text_string(&comment);

    Text sgf = {0};
    sgf_write(&game, &sgf);
    fputs(text_string(&sgf), file->out);
    text_free(&sgf);
    text_free(&comment);
    free(moves);
    free(event);
}

const RecordFormat sgf_format = {
    .name = "sgf", .file = {"an SGF file", .start = "(;"}, .write_game = write_game};
