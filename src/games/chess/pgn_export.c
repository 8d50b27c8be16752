/* The layout and the wording are those of the other chess runners, because tools depend on both. */
#include "base/utf8.h"
#include "bench/plan/plan.h"
#include "games/chess/pgn.h"
#include "games/chess/rules/notation.h"

#include <ctype.h>
#include <inttypes.h>

enum { LINE_MAX_LENGTH = 79, ILLEGAL_MOVE_SHOWN = 20 };

/* ---- How a game ended ---- */

static int whites_points(const StoredGame *stored) {
    return stored->record.result.points * (referee_role(stored->index, WHITE) == ROLE_A ? 1 : -1);
}

static const char *result_of(const StoredGame *stored) {
    return whites_points(stored) > 0 ? "1-0" : whites_points(stored) < 0 ? "0-1" : "1/2-1/2";
}

static bool is_illegal_move(const StoredGame *stored) {
    return stored->record.result.ending == ENDING_FORFEIT &&
           (stored->violation.cause == CAUSE_ILLEGAL_MOVE ||
            stored->violation.cause == CAUSE_BAD_REPLY);
}

/* The first word of the reply that has the shape of a move, if any has. A comment has no escapes,
 * so whatever could mean something to a reader is left out. */
static void add_illegal_move(Text *text, const char *at) {
    while (*at && !(at[0] >= 'a' && at[0] <= 'h' && at[1] >= '1' && at[1] <= '8'))
        at++;
    text_add(text, *at ? ": " : "");
    for (size_t i = 0; i < strcspn(at, " \t\r\n\"") && i < ILLEGAL_MOVE_SHOWN; i++)
        text_add_bytes(text,
                       isalnum((unsigned char)at[i]) || strchr("-=+#()", at[i]) ? at + i : "?", 1);
}

static void add_reason(Text *text, const StoredGame *stored, const Chess *end) {
    static const char *const draws[] = {
        [CHESS_STALEMATE] = "stalemate",
        [CHESS_INSUFFICIENT_MATERIAL] = "insufficient mating material",
        [CHESS_FIFTY_MOVES] = "fifty moves rule",
    };
    const Ending ending = stored->record.result.ending;
    const bool early = ending_is_early(ending);
    const int points = whites_points(stored);
    const char *winner = chess_side_name(points < 0);
    const char *loser = chess_side_name(points > 0);
    if (is_illegal_move(stored))
        text_format(text, "%s makes an illegal move", loser);
    else if (ending == ENDING_FORFEIT && stored->violation.cause == CAUSE_TIMEOUT)
        text_format(text, "%s's connection stalls", loser);
    else if (ending == ENDING_FORFEIT || ending == ENDING_RESIGNATION)
        text_format(text, "%s %s", loser, ending == ENDING_FORFEIT ? "disconnects" : "resigns");
    else if (ending == ENDING_TIME)
        text_format(text, "%s %s", chess_side_name(end->turn.side),
                    points ? "loses on time" : "draws on time against a bare king");
    else if (ending == ENDING_REPETITION)
        text_add(text, "Draw by 3-fold repetition");
    else if (points)
        text_format(text, "%s %s", winner, early ? "wins by adjudication" : "mates");
    else
        text_format(text, "Draw by %s", early ? "adjudication" : draws[chess_ending(end)]);
}

void pgn_add_outcome(const Replay *replay, const StoredGame *stored, Text *text) {
    text_format(text, "%s {", result_of(stored));
    add_reason(text, stored, chess(&replay->transcript.end));
    text_add_char(text, '}');
}

/* ---- Tags ---- */

static void add_tag(Text *pgn, const char *name, const char *value) {
    text_format(pgn, "[%s \"", name);
    utf8_add_escaped(pgn, value, "\"\\");
    text_add(pgn, "\"]\n");
}

/* PGN has no words for a limit of nodes or depth: "-" is no clock. */
static Text time_control_of(const PlayerPlan *player) {
    TimeControl control = player_plan_control(player);
    control.nodes = control.depth = 0;
    Text text = {0};
    if (control.move_time > 0)
        text_format(&text, "%s/move", number_exact(control.move_time).text);
    else
        time_control_write(&control, &text);
    text_add(&text, text.length ? "" : "-");
    return text;
}

static void add_tags(Text *pgn, const Replay *replay, const StoredGame *stored,
                     const PgnDetail *detail) {
    const Run *run = replay->run;
    const History *history = replay->transcript.history;
    const Role white = referee_role(stored->index, WHITE);
    const Role black = referee_role(stored->index, BLACK);
    const char *started = *run->origin.started_at ? run->origin.started_at : "????.??.??";
    AUTO_FREE char *event =
        run->plan.label ? str_copy(run->plan.label) : str_format("Run %" PRId64, run->id);
    add_tag(pgn, "Event", event);
    add_tag(pgn, "Site", detail->site ? detail->site : "?");
    text_format(pgn, "[Date \"%.4s.%.2s.%.2s\"]\n", started, started + 5, started + 8);
    text_format(pgn, "[Round \"%" PRIu64 "\"]\n",
                stored->index / (run->plan.own_openings ? 1 : 2) + 1);
    add_tag(pgn, "White", run_player_name(run, white));
    add_tag(pgn, "Black", run_player_name(run, black));
    add_tag(pgn, "Result", result_of(stored));
    const Chess *start = chess(&history->start);
    const Chess usual = chess_start(CHESS_USUAL_START, false);
    if (memcmp(start, &usual, sizeof usual) != 0) {
        char fen[FEN_SIZE];
        fen_format(start, FEN_X, fen);
        add_tag(pgn, "SetUp", "1");
        add_tag(pgn, "FEN", fen);
    }
    if (start->is_960)
        add_tag(pgn, "Variant", "Chess960");
    if (detail->minimal)
        return;
    static const char *const terminations[ENDINGS] = {[ENDING_FORFEIT] = "abandoned",
                                                      [ENDING_TIME] = "time forfeit",
                                                      [ENDING_ADJUDICATED_LOSS] = "adjudication",
                                                      [ENDING_ADJUDICATED_DRAW] = "adjudication",
                                                      [ENDING_LENGTH] = "adjudication"};
    const char *termination =
        is_illegal_move(stored) ? "illegal move" : terminations[stored->record.result.ending];
    AUTO(Text) whites = time_control_of(&run->plan.players[white]);
    AUTO(Text) blacks = time_control_of(&run->plan.players[black]);
    if (str_equal(whites.bytes, blacks.bytes))
        add_tag(pgn, "TimeControl", whites.bytes);
    text_format(pgn, "[PlyCount \"%zu\"]\n", history->opening + replay->transcript.count);
    add_tag(pgn, "Termination", termination ? termination : "normal");
    if (!str_equal(whites.bytes, blacks.bytes)) {
        add_tag(pgn, "WhiteTimeControl", whites.bytes);
        add_tag(pgn, "BlackTimeControl", blacks.bytes);
    }
}

/* ---- Moves ---- */

/* Starts a further remark in a comment. */
static Text *remark(Text *comment) {
    text_add(comment, comment->length ? ", " : "{");
    return comment;
}

/* A comment has no escapes. */
static void remark_quoted(Text *comment, const char *name, const char *words) {
    text_format(remark(comment), "%s=\"", name);
    for (; *words && *words != '\n'; words++)
        text_add_bytes(comment,
                       strchr("{}\"", *words) || iscntrl((unsigned char)*words) ? " " : words, 1);
    text_add_char(comment, '"');
}

/* What follows a word in the first of a note's lines, or "". */
static const char *said_of(const MoveNote *note, const char *word) {
    const char *found =
        note->lines ? memmem(note->lines, strcspn(note->lines, "\n"), word, strlen(word)) : NULL;
    return found ? found + strlen(word) : "";
}

static void remark_on_search(Text *comment, const MoveNote *note, const bool *fields, double left) {
    if (fields[PGN_TIME_LEFT])
        text_format(remark(comment), "tl=%.3fs", left);
    if (fields[PGN_LATENCY])
        text_format(remark(comment), "latency=%.3fs",
                    note->seconds - strtod(said_of(note, " time "), NULL) / 1000);
    if (fields[PGN_NODES])
        text_format(remark(comment), "n=%" PRIu64, note->nodes);
    if (fields[PGN_SELECTIVE_DEPTH])
        text_format(remark(comment), "sd=%d", note->selective_depth);
    if (fields[PGN_SPEED])
        text_format(remark(comment), "nps=%llu", strtoull(said_of(note, " nps "), NULL, 10));
    if (fields[PGN_HASH_FULL])
        text_format(remark(comment), "hashfull=%llu",
                    strtoull(said_of(note, " hashfull "), NULL, 10));
    if (fields[PGN_TABLEBASE_HITS])
        text_format(remark(comment), "tbhits=%llu", strtoull(said_of(note, " tbhits "), NULL, 10));
    if (fields[PGN_PV])
        remark_quoted(comment, "pv", said_of(note, " pv "));
    for (const char *line = note->lines; line && (line = strchr(line, '\n'));)
        remark_quoted(comment, "line", ++line);
}

static void remark_on_move(Text *comment, const MoveNote *note) {
    const int64_t size = llabs(note->score);
    const char sign = note->score > 0 ? '+' : '-';
    if (note->scored && size >= SCORE_FORCED && size <= SCORE_WIN) /* a mate, in plies */
        text_format(remark(comment), "%cM%" PRId64, sign, SCORE_WIN - size);
    else if (note->scored)
        text_format(remark(comment), "%.*s%" PRId64 ".%02" PRId64, size != 0, &sign, size / 100,
                    size % 100);
    if (note->scored)
        text_format(comment, "/%d", note->depth);
    text_format(comment, "%s%.3fs", comment->length ? " " : "{", note->seconds);
}

/* Keeps `words` on one line, unless no line is long enough. */
static void add_words(Text *pgn, const char *words, size_t length) {
    const char *space = length > LINE_MAX_LENGTH ? memrchr(words, ' ', LINE_MAX_LENGTH) : NULL;
    const size_t taken = space ? (size_t)(space - words) : length;
    const size_t column = strlen((const char *)memrchr(pgn->bytes, '\n', pgn->length) + 1);
    if (column > 0)
        text_add_char(pgn, column + 1 + taken <= LINE_MAX_LENGTH ? ' ' : '\n');
    text_add_bytes(pgn, words, taken);
    if (space)
        add_words(pgn, space + 1, length - taken - 1);
}

static void end_comment(Text *pgn, Text *comment, const PgnDetail *detail) {
    text_add_char(comment, '}');
    if (comment->length > 1 && !detail->minimal)
        add_words(pgn, comment->bytes, comment->length);
    text_clear(comment);
}

void pgn_add_game(const Replay *replay, const StoredGame *stored, const PgnDetail *detail,
                  Text *pgn) {
    const Transcript *transcript = &replay->transcript;
    const History *history = transcript->history;
    Chess position = *chess(&history->start);
    AUTO(Text) comment = {0};
    Clocks clocks = plan_clocks(&replay->run->plan, stored->index);
    add_tags(pgn, replay, stored, detail);
    text_add_char(pgn, '\n');
    for (size_t i = 0; i < history->opening + transcript->count; i++) {
        const Ply *ply = i < history->opening ? NULL : &transcript->plies[i - history->opening];
        const Move move = ply ? ply->move : history->steps[i].move;
        end_comment(pgn, &comment, detail);
        char words[sizeof "65535... " + NOTATION_SIZE] = "";
        if (position.turn.side == WHITE || i == 0)
            snprintf(words, sizeof words, "%d%s ", position.move_number,
                     position.turn.side == WHITE ? "." : "...");
        (detail->uci_moves ? notation_format_uci : notation_format_san)(&position, move,
                                                                        words + strlen(words));
        add_words(pgn, words, strlen(words));
        if (!ply)
            text_add(remark(&comment), "book");
        if (ply && ply->note.present) {
            Clock *clock = &clocks.of[position.turn.side];
            clock_charge(clock, ply->note.seconds);
            remark_on_move(&comment, &ply->note);
            remark_on_search(&comment, &ply->note, detail->fields,
                             fmax(clock->left, clock->control.move_time));
        }
        chess_apply(&position, move);
    }
    add_reason(remark(&comment), stored, &position);
    if (is_illegal_move(stored))
        add_illegal_move(&comment, stored->violation.reply);
    end_comment(pgn, &comment, detail);
    add_words(pgn, result_of(stored), strlen(result_of(stored)));
    text_add(pgn, "\n\n");
}

static void write_game(const RecordFile *file, const Replay *replay, const StoredGame *stored) {
    AUTO(Text) pgn = {0};
    PgnDetail detail = {0};
    for (size_t i = 0; i < replay->transcript.count; i++)
        detail.fields[PGN_PV] |= *said_of(&replay->transcript.plies[i].note, " pv ") != '\0';
    pgn_add_game(replay, stored, &detail, &pgn);
    fputs(pgn.bytes, file->out);
}

const RecordFormat pgn_format = {
    .name = "pgn", .file = {"a PGN file", .start = "\\[Event "}, .write_game = write_game};
