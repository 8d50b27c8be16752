/* The layout and the wording are those of the other chess runners, because tools depend on both. */
#include "base/utf8.h"
#include "games/chess/rules/fen.h"
#include "games/chess/rules/notation.h"
#include "games/chess/rules/pgn.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { LINE_MAX_LENGTH = 79, ILLEGAL_MOVE_SHOWN = 20 };

static const char *const results[] = {[PGN_NO_RESULT] = "*",
                                      [PGN_WHITE_WINS] = "1-0",
                                      [PGN_BLACK_WINS] = "0-1",
                                      [PGN_DRAW] = "1/2-1/2"};

static const struct {
    const char *tag;
    const char *deed; /* what the culprit does, if there is one */
} terminations[] = {
    [PGN_UNTERMINATED] = {"unterminated", NULL},
    [PGN_BY_POSITION] = {"normal", NULL},
    [PGN_BY_REPETITION] = {"normal", NULL},
    [PGN_BY_ADJUDICATION] = {"adjudication", NULL},
    [PGN_BY_RESIGNATION] = {"normal", " resigns"},
    [PGN_BY_TIME] = {"time forfeit", " loses on time"},
    [PGN_BY_ILLEGAL_MOVE] = {"illegal move", " makes an illegal move"},
    [PGN_BY_DISCONNECTION] = {"abandoned", " disconnects"},
    [PGN_BY_STALL] = {"abandoned", "'s connection stalls"},
};

static void add_tag(Text *pgn, const char *name, const char *value) {
    text_format(pgn, "[%s \"", name);
    utf8_add_escaped(pgn, value, "\"\\");
    text_add(pgn, "\"]\n");
}

static void add_tags(Text *pgn, const PgnGame *game) {
    add_tag(pgn, "Event", game->event ? game->event : "?");
    add_tag(pgn, "Site", "?");
    add_tag(pgn, "Date", game->date ? game->date : "????.??.??");
    add_tag(pgn, "Round", game->round ? game->round : "?");
    add_tag(pgn, "White", game->white ? game->white : "?");
    add_tag(pgn, "Black", game->black ? game->black : "?");
    add_tag(pgn, "Result", results[game->result]);
    const Chess usual = chess_start(CHESS_USUAL_START, false);
    if (memcmp(&game->start, &usual, sizeof usual) != 0) {
        char fen[FEN_SIZE];
        fen_format(&game->start, FEN_X, fen);
        add_tag(pgn, "SetUp", "1");
        add_tag(pgn, "FEN", fen);
    }
    if (game->start.is_960)
        add_tag(pgn, "Variant", "Chess960");
    if (game->time_control)
        add_tag(pgn, "TimeControl", game->time_control);
    text_format(pgn, "[PlyCount \"%zu\"]\n", game->move_count);
    add_tag(pgn, "Termination", terminations[game->termination].tag);
    for (size_t i = 0; i < game->more_tag_count; i++)
        add_tag(pgn, game->more_tags[i].name, game->more_tags[i].value);
    text_add_char(pgn, '\n');
}

/* Starts a further remark in a comment. */
static Text *remark(Text *comment) {
    text_add(comment, comment->length ? ", " : "{");
    return comment;
}

static void remark_on_move(Text *comment, const PgnMove *move) {
    if (move->from_book) {
        text_add(remark(comment), "book");
        return;
    }
    const int64_t size = llabs(move->score);
    const char sign = move->score > 0 ? '+' : '-';
    if (move->unit == PGN_MATE) /* in plies; the winner's own move is the last */
        text_format(remark(comment), "%cM%" PRId64, sign, 2 * size - (move->score > 0));
    else if (move->unit == PGN_CENTIPAWNS)
        text_format(remark(comment), "%.*s%" PRId64 ".%02" PRId64, size != 0, &sign, size / 100,
                    size % 100);
    if (move->unit != PGN_UNSCORED)
        text_format(comment, "/%" PRId32, move->depth);
    if (move->timed)
        text_format(comment, "%s%.3fs", comment->length ? " " : "{", move->seconds);
    if (move->nodes)
        text_format(remark(comment), "n=%" PRIu64, move->nodes);
    if (move->selective_depth)
        text_format(remark(comment), "sd=%" PRId32, move->selective_depth);
}

static void remark_on_fault(Text *comment, const PgnGame *game) {
    text_add(remark(comment), game->culprit == WHITE ? "White" : "Black");
    text_add(comment, game->termination == PGN_BY_TIME && game->result == PGN_DRAW
                          ? " draws on time against a bare king"
                          : terminations[game->termination].deed);
    const char *move = game->termination == PGN_BY_ILLEGAL_MOVE ? game->illegal_move : NULL;
    if (!move || !*move)
        return;
    /* A comment has no escapes, so whatever could mean something to a reader is left out. */
    text_add(comment, ": ");
    for (size_t i = 0; move[i] && i < ILLEGAL_MOVE_SHOWN; i++)
        text_add_bytes(
            comment, isalnum((unsigned char)move[i]) || strchr("-=+#()", move[i]) ? move + i : "?",
            1);
}

static void remark_on_ending(Text *comment, const PgnGame *game, const Chess *last) {
    static const char *const draws[] = {
        [CHESS_STALEMATE] = "stalemate",
        [CHESS_INSUFFICIENT_MATERIAL] = "insufficient mating material",
        [CHESS_FIFTY_MOVES] = "fifty moves rule",
    };
    const ChessEnding ending =
        game->termination == PGN_BY_POSITION ? chess_ending(last) : CHESS_UNFINISHED;
    const char *winner = game->result == PGN_WHITE_WINS ? "White" : "Black";
    if (terminations[game->termination].deed)
        remark_on_fault(comment, game);
    else if (ending == CHESS_CHECKMATE)
        text_format(remark(comment), "%s mates", winner);
    else if (ending != CHESS_UNFINISHED)
        text_format(remark(comment), "Draw by %s", draws[ending]);
    else if (game->termination == PGN_BY_REPETITION)
        text_add(remark(comment), "Draw by 3-fold repetition");
    else if (game->termination == PGN_BY_ADJUDICATION && game->result == PGN_DRAW)
        text_add(remark(comment), "Draw by adjudication");
    else if (game->termination == PGN_BY_ADJUDICATION)
        text_format(remark(comment), "%s wins by adjudication", winner);
}

typedef struct {
    Text *pgn;
    size_t column;
    Text comment;
} Movetext;

/* Keeps `words` on one line, unless no line is long enough. */
static void add_words(Movetext *out, const char *words, size_t length) {
    const char *space = length > LINE_MAX_LENGTH ? memrchr(words, ' ', LINE_MAX_LENGTH) : NULL;
    const size_t taken = space ? (size_t)(space - words) : length;
    if (out->column > 0) {
        const bool fits = out->column + 1 + taken <= LINE_MAX_LENGTH;
        text_add_char(out->pgn, fits ? ' ' : '\n');
        out->column = fits ? out->column + 1 : 0;
    }
    text_add_bytes(out->pgn, words, taken);
    out->column += taken;
    if (space)
        add_words(out, space + 1, length - taken - 1);
}

static void end_comment(Movetext *out) {
    if (out->comment.length == 0)
        return;
    text_add_char(&out->comment, '}');
    add_words(out, out->comment.bytes, out->comment.length);
    text_clear(&out->comment);
}

static void add_move(Movetext *out, const Chess *position, Move move, bool is_first) {
    char words[sizeof "65535... " + NOTATION_SIZE];
    size_t length = 0;
    if (position->turn.side == WHITE || is_first)
        length = (size_t)snprintf(words, sizeof words, "%d%s ", position->move_number,
                                  position->turn.side == WHITE ? "." : "...");
    add_words(out, words, length + notation_format_san(position, move, words + length));
}

static bool add_movetext(Movetext *out, const PgnGame *game, Error *error) {
    Chess position = game->start;
    for (size_t i = 0; i < game->move_count; i++) {
        const Move move = game->moves[i].move;
        const char *rule = chess_check(&position, move);
        if (rule)
            return FAIL_INPUT(error, "ply %zu of the game is illegal: %s", i + 1, rule);
        end_comment(out);
        add_move(out, &position, move, i == 0);
        remark_on_move(&out->comment, &game->moves[i]);
        chess_apply(&position, move);
    }
    remark_on_ending(&out->comment, game, &position);
    end_comment(out);
    add_words(out, results[game->result], strlen(results[game->result]));
    text_add(out->pgn, "\n\n");
    return true;
}

bool pgn_write(const PgnGame *game, Text *pgn, Error *error) {
    const size_t length = pgn->length;
    Movetext out = {.pgn = pgn};
    add_tags(pgn, game);
    const bool ok = add_movetext(&out, game, error);
    if (!ok)
        text_truncate(pgn, length);
    text_free(&out.comment);
    return ok;
}

void pgn_write_outcome(const PgnGame *game, const Chess *last, Text *text) {
    Text comment = {0};
    remark_on_ending(&comment, game, last);
    text_format(text, "%s %s}", results[game->result], comment.length ? comment.bytes : "{");
    text_free(&comment);
}
