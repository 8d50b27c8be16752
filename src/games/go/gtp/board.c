#include "games/go/gtp/board.h"

#include "games/go/rules/text.h"

#include <math.h>

static bool play(GtpEngine *engine, const Go *position, unsigned side, Move move,
                 Violation *violation) {
    return gtp_ask(engine, violation, "play %c %s", "bw"[side],
                   go_move_text(position, move).text) &&
           gtp_agreed(engine, CAUSE_RULES_DIFFER, violation);
}

/* Takes the handicap out of `black`. Any stones will do, since only their number counts. */
static bool put_handicap(GtpEngine *engine, const Go *position, Cells *black,
                         Violation *violation) {
    Text points = {0};
    for (unsigned i = 0, cell = 0; i < position->rules.handicap && cells_take(black, &cell); i++)
        text_format(&points, " %s", go_move_text(position, go_move_of(position, cell)).text);
    const bool ok = gtp_ask(engine, violation, "set_free_handicap%s", text_string(&points));
    text_free(&points);
    return ok && gtp_agreed(engine, CAUSE_RULES_DIFFER, violation);
}

/* Every chain has a liberty, so nothing is captured in whatever order the stones go down. A ko or
 * a pass is then brought about by the move that made it. */
static bool put_position(GtpEngine *engine, const Go *start, bool handicap, Violation *violation) {
    const unsigned waiting = !start->turn.side;
    Go before = *start;
    if (start->ko)
        go_apply(&before, start->ko);
    const Move last = start->ko ? before.ko : GO_PASS;
    if (handicap && !put_handicap(engine, start, &before.cells[GO_BLACK], violation))
        return false;
    for (unsigned side = GO_BLACK; side <= GO_WHITE; side++)
        for (unsigned cell = 0; cells_take(&before.cells[side], &cell);)
            if (!play(engine, start, side, go_move_of(start, cell), violation))
                return false;
    return !(start->ko || start->passes) || play(engine, start, waiting, last, violation);
}

/* GTP counts whole seconds, and has no increment: that shows in each time_left. The time commands
 * are optional, so a refusal is no fault. */
static bool set_clock(GtpEngine *engine, Violation *violation) {
    const TimeControl *control = &engine->base.base.entrant->settings.control;
    if (!time_control_is_timed(control) || !gtp_knows(engine, "time_settings"))
        return true;
    const double seconds = fmax(1, floor(control->base > 0 ? control->base : control->move_time));
    const unsigned stones = control->base > 0 ? control->period : 1;
    return gtp_ask(engine, violation, "time_settings %.0f %.0f %u", stones ? 0 : seconds,
                   stones ? seconds : 0, stones);
}

/* An engine that cannot be told of the handicap gets White's pay for it as komi. */
static bool set_up(GtpEngine *engine, const Go *start, uint64_t seed, Violation *violation) {
    const GoRules rules = start->rules;
    const bool handicap = rules.handicap > 0 && gtp_knows(engine, "set_free_handicap") &&
                          cells_count(start->cells[GO_BLACK]) >= rules.handicap + (start->ko != 0);
    const int komi = rules.komi + (handicap ? 0 : 2 * rules.handicap);
    return gtp_ask(engine, violation, "boardsize %d", rules.size) &&
           gtp_agreed(engine, CAUSE_NO_START, violation) &&
           gtp_ask(engine, violation, "clear_board") &&
           gtp_agreed(engine, CAUSE_NO_START, violation) &&
           gtp_ask(engine, violation, "komi %s", go_halves_text(komi).text) &&
           gtp_agreed(engine, CAUSE_NO_START, violation) &&
           (!gtp_knows(engine, "clear_cache") || gtp_ask(engine, violation, "clear_cache")) &&
           (!gtp_knows(engine, "set_random_seed") ||
            gtp_ask(engine, violation, "set_random_seed %d", (int)(1 + seed % INT32_MAX))) &&
           set_clock(engine, violation) && put_position(engine, start, handicap, violation);
}

static bool leads_to(const GtpBoard *board, const History *history) {
    bool same = board->set_up && board->count <= history->count &&
                memcmp(&board->start, &history->start, sizeof(Go)) == 0;
    for (size_t i = 0; same && i < board->count; i++)
        same = board->moves[i] == history->steps[i].move;
    return same;
}

bool gtp_board_update(GtpBoard *board, GtpEngine *engine, const Request *request,
                      Violation *violation) {
    History none = {0};
    game_copy(engine->base.base.game, &none.start, request->state);
    const History *history = request->history ? request->history : &none;
    if (!leads_to(board, history)) {
        board->set_up = true;
        board->start = *go_of(&history->start);
        board->count = 0;
        if (!set_up(engine, &board->start, board->seed, violation))
            return false;
    }
    while (board->count < history->count) {
        const Step *step = &history->steps[board->count];
        if (!play(engine, &board->start, step->side, step->move, violation))
            return false;
        board->moves[board->count++] = step->move;
    }
    return true;
}
