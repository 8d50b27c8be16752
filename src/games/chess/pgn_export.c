#include "games/chess/pgn_export.h"

#include "base/number.h"
#include "base/str.h"
#include "bench/match/controls.h"
#include "games/chess/rules/pgn.h"

#include <inttypes.h>
#include <stdlib.h>

static PgnMove played_move(const Ply *ply, PgnDetail detail) {
    const MoveNote *note = &ply->note;
    PgnMove move = {.move = ply->move,
                    .unit = note->scored ? PGN_CENTIPAWNS : PGN_UNSCORED,
                    .score = note->score,
                    .depth = note->depth,
                    .selective_depth = detail.selective_depth ? note->selective_depth : 0,
                    .nodes = detail.nodes ? note->nodes : 0,
                    .seconds = note->seconds,
                    .timed = note->present};
    const int64_t plies = SCORE_WIN - llabs(note->score);
    if (note->scored && plies >= 0 && plies <= SCORE_WIN - SCORE_FORCED) {
        move.unit = PGN_MATE;
        move.score = (int32_t)(note->score > 0 ? (plies + 1) / 2 : -(plies / 2));
    }
    return move;
}

static PgnTermination termination_of(const StoredGame *stored) {
    const Cause cause = stored->violation.cause;
    switch (stored->record.result.ending) {
    case ENDING_FORFEIT:
        if (cause == CAUSE_ILLEGAL_MOVE || cause == CAUSE_BAD_REPLY)
            return PGN_BY_ILLEGAL_MOVE;
        return cause == CAUSE_TIMEOUT ? PGN_BY_STALL : PGN_BY_DISCONNECTION;
    case ENDING_REPETITION:
        return PGN_BY_REPETITION;
    case ENDING_RESIGNATION:
        return PGN_BY_RESIGNATION;
    case ENDING_TIME:
        return PGN_BY_TIME;
    case ENDING_ADJUDICATED_LOSS:
    case ENDING_ADJUDICATED_DRAW:
    case ENDING_LENGTH:
        return PGN_BY_ADJUDICATION;
    default:
        return PGN_BY_POSITION;
    }
}

/* PGN has no words for a limit of nodes or depth: "-" is no clock. To be freed. */
static char *time_control_of(const PlayerSpec *player) {
    TimeControl control = controls_of(player);
    if (control.move_time > 0)
        return str_format("%s/move", number_exact(control.move_time).text);
    control.nodes = control.depth = 0;
    Text text = {0};
    time_control_write(&control, &text);
    text_add(&text, text.length ? "" : "-");
    return text_take(&text);
}

/* The first word of the reply that has the shape of a move, if any has. To be freed. */
static char *illegal_move_in(const char *reply) {
    for (const char *at = reply; *at; at++)
        if (at[0] >= 'a' && at[0] <= 'h' && at[1] >= '1' && at[1] <= '8')
            return str_format("%.*s", (int)strcspn(at, " \t\r\n\""), at);
    return NULL;
}

void pgn_export_game(const Replay *replay, const StoredGame *stored, PgnDetail detail, Text *pgn,
                     Text *outcome) {
    const Run *run = replay->run;
    const Transcript *transcript = &replay->transcript;
    const History *history = transcript->history;
    const GameResult *result = &stored->record.result;
    const Role white = referee_role(stored->index, WHITE);
    const Role black = referee_role(stored->index, BLACK);
    const int points = white == ROLE_A ? result->points : -result->points;

    const size_t count = history->opening + transcript->count;
    PgnMove *moves = memory_new(count + 1, sizeof *moves);
    for (size_t i = 0; i < count; i++)
        moves[i] = i < history->opening
                       ? (PgnMove){.move = history->steps[i].move, .from_book = true}
                       : played_move(&transcript->plies[i - history->opening], detail);
    char date[sizeof "2026.07.29"];
    const char *started = run->origin.started_at;
    snprintf(date, sizeof date, "%.4s.%.2s.%.2s", started, started + 5, started + 8);
    char *event = run->spec.label ? str_copy(run->spec.label) : str_format("Run %" PRId64, run->id);
    char *round = str_format("%" PRIu64, stored->index / 2 + 1);
    char *controls[] = {time_control_of(&run->spec.players[white]),
                        time_control_of(&run->spec.players[black])};
    const bool at_odds = !str_equal(controls[WHITE], controls[BLACK]);
    char *illegal_move = illegal_move_in(stored->violation.reply);
    const PgnGame game = {
        .event = event,
        .date = *started ? date : NULL,
        .round = round,
        .white = run_player_name(run, white),
        .black = run_player_name(run, black),
        .time_control = at_odds ? NULL : controls[WHITE],
        .more_tags = (PgnTag[]){{"WhiteTimeControl", controls[WHITE]},
                                {"BlackTimeControl", controls[BLACK]}},
        .more_tag_count = at_odds ? 2 : 0,
        .start = *chess(&history->start),
        .moves = moves,
        .move_count = count,
        .result = points == 0  ? PGN_DRAW
                  : points > 0 ? PGN_WHITE_WINS
                               : PGN_BLACK_WINS,
        .termination = termination_of(stored),
        .culprit =
            result->forfeiter == ROLE_NONE ? transcript->end.turn.side : result->forfeiter == black,
        .illegal_move = illegal_move,
    };
    Error replay_has_checked_the_moves;
    if (pgn)
        pgn_write(&game, pgn, &replay_has_checked_the_moves);
    if (outcome)
        pgn_write_outcome(&game, chess(&transcript->end), outcome);
    free(illegal_move);
    free(controls[WHITE]);
    free(controls[BLACK]);
    free(round);
    free(event);
    free(moves);
}

static void write_game(const RecordFile *file, const Replay *replay, const StoredGame *stored) {
    Text pgn = {0};
    pgn_export_game(replay, stored, (PgnDetail){0}, &pgn, NULL);
    fputs(text_string(&pgn), file->out);
    text_free(&pgn);
}

const RecordFormat pgn_format = {
    .name = "pgn", .file = {"a PGN file", .start = "\\[Event "}, .write_game = write_game};
