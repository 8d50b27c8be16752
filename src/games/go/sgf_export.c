#include "base/utf8.h"
#include "base/version.h"
#include "bench/plan/plan.h"
#include "games/go/rules/notation.h"
#include "games/go/sgf.h"

#include <inttypes.h>

enum { POINTS_A_LINE = 12 };

static const char special[] = "]\\"; /* within a value */

static void add_words(Text *text, const char *property, const char *words) {
    text_format(text, "%s[", property);
    utf8_add_escaped(text, words, special);
    text_add_char(text, ']');
}

/* Unlike other text, a comment keeps its lines. It is cut up on the way. */
static void add_comment(Text *text, char *comment) {
    for (text_add(text, "C["); comment; text_add_char(text, comment ? '\n' : ']'))
        utf8_add_escaped(text, strsep(&comment, "\n"), special);
}

static void add_point(Text *text, const Go *position, unsigned cell) {
    text_format(text, "[%c%c]", 'a' + cell % CELLS_STRIDE,
                'a' + position->rules.size - 1U - cell / CELLS_STRIDE);
}

/* RU has the nearest of the names that other programs know, and GC the exact rules. Of those
 * names only Chinese pays White for a handicap, so with the others that goes into the komi. */
static void add_rules(Text *text, GoRules rules) {
    const char *with_suicide = rules.ko == GO_KO_POSITIONAL ? "Tromp-Taylor" : "NZ";
    const int komi = rules.komi + (rules.suicide ? 2 * rules.handicap : 0);
    text_format(text, "SZ[%d]KM[%s]", rules.size, go_halves_text(komi).text);
    if (rules.handicap)
        text_format(text, "HA[%d]", rules.handicap);
    text_format(text, "RU[%s]\nGC[Area scoring with every stone alive, %s %s, %s]\n",
                rules.suicide ? with_suicide : "Chinese", go_ko_names[rules.ko],
                rules.ko == GO_KO_SIMPLE ? "ko" : "superko",
                rules.suicide ? "suicide allowed" : "no suicide");
}

static void add_result(Text *text, const StoredGame *stored, const Go *end) {
    const GameResult *result = &stored->record.result;
    const bool white_wins =
        (result->points > 0) == (referee_role(stored->index, GO_WHITE) == ROLE_A);
    const char *cause = result->ending == ENDING_FORFEIT       ? "F"
                        : result->ending == ENDING_RESIGNATION ? "R"
                        : result->ending == ENDING_TIME        ? "T"
                                                               : "";
    if (result->forfeiter == ROLE_NONE && !isnan(result->margin))
        text_format(text, "RE[%s]", go_margin_text(go_margin(end)).text);
    else if (result->points == 0)
        text_add(text, "RE[0]");
    else
        text_format(text, "RE[%c+%s]", "BW"[white_wins], cause);
}

/* In SGF a B is Black, so the players go by their colours and names, and never as A and B. */
static void add_player(Text *comment, const char *before, const Run *run, uint64_t game,
                       Role role) {
    text_format(comment, "%s%s (%s)", before, go_side_name(referee_role(game, GO_WHITE) == role),
                run_player_name(run, role));
}

/* `lead` is A's. */
static void add_lead(Text *comment, const char *before, const Run *run, uint64_t game,
                     double lead) {
    if (lead == 0) {
        text_format(comment, "%sa draw", before);
        return;
    }
    add_player(comment, before, run, game, lead > 0 ? ROLE_A : ROLE_B);
    text_format(comment, " by %g", fabs(lead));
}

static void describe_ending(const Run *run, const StoredGame *stored, Text *comment) {
    const GameResult *result = &stored->record.result;
    text_format(comment, "It ends by %s", stored->ending);
    if (result->forfeiter != ROLE_NONE) {
        add_player(comment, " of ", run, stored->index, result->forfeiter);
        text_format(comment, ", %s: %s", cause_name(stored->violation.cause),
                    stored->violation.reason);
    } else if (!isnan(result->margin)) {
        add_lead(comment, ": ", run, stored->index, result->margin);
    }
    for (Role role = ROLE_A; role <= ROLE_B; role++)
        if (result_is_disputed_by(result, role)) {
            add_player(comment, "; ", run, stored->index, role);
            add_lead(comment, " disputes it, and counts ", run, stored->index,
                     result->opinions[role]);
        }
    text_add_char(comment, '.');
}

static void add_root(Text *text, const Replay *replay, const StoredGame *stored) {
    const Run *run = replay->run;
    text_add(text, "(;FF[4]GM[1]CA[UTF-8]AP[arena:" ARENA_VERSION "]");
    add_rules(text, go_of(&replay->transcript.end)->rules);
    AUTO(Text) comment = {0};
    describe_ending(run, stored, &comment);
    for (unsigned side = GO_BLACK; side <= GO_WHITE; side++) {
        const Role role = referee_role(stored->index, side);
        add_words(text, side == GO_BLACK ? "PB" : "PW", run_player_name(run, role));
        if (run->plan.players[role].time_control)
            text_format(&comment, "\n%s's time control is %s.", go_side_name(side),
                        run->plan.players[role].time_control);
    }
    AUTO_FREE char *event =
        run->plan.label ? str_copy(run->plan.label) : str_format("Run %" PRId64, run->id);
    add_words(text, "EV", event);
    text_format(text, "RO[%" PRIu64 "]", stored->index);
    if (*run->origin.started_at)
        text_format(text, "DT[%.10s]", run->origin.started_at);
    const char *clock = run->plan.players[ROLE_A].time_control; /* SGF has one for both sides */
    if (clock && str_equal(clock, run->plan.players[ROLE_B].time_control)) {
        const TimeControl control = player_plan_control(&run->plan.players[ROLE_A]);
        if (control.base > 0)
            text_format(text, "TM[%.10g]", control.base);
        if (control.increment > 0 || control.period || control.base == 0)
            add_words(text, "OT", clock);
    }
    add_result(text, stored, go_of(&replay->transcript.end));
    add_comment(text, comment.bytes);
}

static void add_setup(Text *text, const Go *start) {
    for (unsigned side = GO_BLACK; side <= GO_WHITE; side++) {
        Cells stones = start->cells[side];
        for (unsigned cell = 0, count = 0; cells_take(&stones, &cell); count++) {
            if (count % POINTS_A_LINE == 0)
                text_add_char(text, '\n');
            if (count == 0)
                text_format(text, "A%c", "BW"[side]);
            add_point(text, start, cell);
        }
    }
    if (start->turn.side == GO_WHITE || start->rules.handicap)
        text_format(text, "PL[%c]", "BW"[start->turn.side]);
}

/* The clocks are run again from the time of each move. */
static void add_moves(Text *text, const Replay *replay, const StoredGame *stored) {
    const Transcript *transcript = &replay->transcript;
    const History *history = transcript->history;
    const Go *start = go_of(&history->start);
    Clocks clocks = plan_clocks(&replay->run->plan, stored->index);
    for (size_t i = 0; i < history->opening + transcript->count; i++) {
        const Ply *ply = i < history->opening ? NULL : &transcript->plies[i - history->opening];
        const Move move = ply ? ply->move : history->steps[i].move;
        const size_t side = (start->turn.side + i) % 2;
        Clock *clock = &clocks.of[side];
        const bool timed = ply && ply->note.present && clock->control.base > 0 &&
                           clock_charge(clock, ply->note.seconds);
        const bool ends_opening = i + 1 == history->opening;
        text_format(text, "%s;%c", i % POINTS_A_LINE == 0 || timed || ends_opening ? "\n" : "",
                    "BW"[side]);
        if (move == GO_PASS)
            text_add(text, "[]");
        else
            add_point(text, start, go_cell_of(start, move));
        if (timed)
            text_format(text, "%cL[%.3f]", "BW"[side], clocks.of[side].left);
        if (ends_opening)
            add_words(text, "C", "The opening ends.");
    }
}

static void write_game(const RecordFile *file, const Replay *replay, const StoredGame *stored) {
    AUTO(Text) sgf = {0};
    add_root(&sgf, replay, stored);
    add_setup(&sgf, go_of(&replay->transcript.history->start));
    add_moves(&sgf, replay, stored);
    fprintf(file->out, "%s)\n", sgf.bytes);
}

const RecordFormat sgf_format = {
    .name = "sgf", .file = {"an SGF file", .start = "(;"}, .write_game = write_game};
