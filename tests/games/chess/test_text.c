/* Chess as text: FEN, EPD, moves, and PGN books. */
#include "games/chess/pgn.h"
#include "games/chess/rules/notation.h"
#include "support/support.h"

#define BOM "\xEF\xBB\xBF"
#define PIECES "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"
#define KINGS "4k3/8/8/8/8/8/4P3/4K3"
#define BUSY "r3k2r/1P6/8/3pP3/8/2n5/1P1B4/RN2KN1R w KQkq d6"

static Chess position_of(const char *fen, bool is_960) {
    Error error;
    Chess position;
    if (!fen_parse(fen, is_960, &position, &error))
        fail_msg("%s: %s", fen, error.message);
    return position;
}

static void assert_fen(const Chess *position, FenStyle style, const char *expected) {
    char text[FEN_SIZE];
    fen_format(position, style, text);
    assert_string_equal(text, expected);
}

static void a_bad_fen_is_refused_with_its_cause(void **unused) {
    static const char *const cases[][2] = {
        {"", "8 ranks"},
        {"4k3/8/8/8/8/8/4K3 w - -", "8 ranks"},
        {"4k3/8/8/8/8/8/8/4K4 w - -", "rank 1 has 9 squares"},
        {"4k3/8/8/8/8/7x/8/4K3 w - -", "rank 3 may hold only"},
        {"8/8/8/8/8/8/8/4K3 w - -", "Black has 0 kings"},
        {"4k3/8/8/8/8/8/8/3KK3 w - -", "White has 2 kings"},
        {"4k3/8/8/8/8/PPPPPPPP/PPPPPPPP/4K3 w - -", "more than 16"},
        {"P3k3/8/8/8/8/8/8/4K3 w - -", "a pawn cannot"},
        {KINGS, "side to move"},
        {"4k3/8/8/8/8/8/4R3/4K3 w - -", "Black is in check"},
        {KINGS " w", "castling rights"},
        {KINGS " w K -", "the castling right K"},
        {PIECES " w KK -", "two castling rights"},
        {"4k3/8/8/8/8/8/8/5K1R w K -", "chess:variant=960"},
        {KINGS " w - e3", "on rank 6"},
        {KINGS " w - e6", "no pawn can"},
        {KINGS " w - - -1 1", "halfmove clock"},
        {KINGS " w - - 0 99999999999", "move number"},
        {KINGS " w - - 0 1 moves e2e4", "left over"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        assert_false(fen_parse(cases[i][0], false, &(Chess){0}, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

static void castling_rights_are_spelt_in_either_style(void **unused) {
    const Chess inner = position_of("rr2k2r/8/8/8/8/8/8/1R2K1RR w GQkb -", true);
    assert_fen(&inner, FEN_X, "rr2k2r/8/8/8/8/8/8/1R2K1RR w GQkb - 0 1");
    assert_fen(&inner, FEN_SHREDDER, "rr2k2r/8/8/8/8/8/8/1R2K1RR w GBhb - 0 1");
    const Chess usual = position_of(PIECES " w AHah -", false);
    assert_fen(&usual, FEN_SHREDDER, PIECES " w KQkq - 0 1");
}

static void epd_lines_are_read_as_they_are_found(void **unused) {
    static const char *const cases[][2] = {
        {KINGS " b - -", KINGS " b - - 0 1"},
        {BOM " " KINGS "\tw  - - 3 0 \r", KINGS " w - - 3 1"},
        {KINGS " w - - 7 9 ; c0 \"x\";", KINGS " w - - 7 9"},
        {KINGS " w - - 7 9;D1 6 ;D2 30", KINGS " w - - 7 9"},
        {KINGS " w - - c0 \"a;hmvc 9;\"; hmvc 2; fmvn 4;", KINGS " w - - 2 4"},
        {"4k3/8/8/3Pp3/8/8/8/4K3 w - e6", "4k3/8/8/3Pp3/8/8/8/4K3 w - e6 0 1"},
        {"4k3/8/8/4p3/8/8/8/4K3 w - e6;", "4k3/8/8/4p3/8/8/8/4K3 w - - 0 1"},
    };
    Error error;
    Chess position;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(fen_parse_epd(cases[i][0], strlen(cases[i][0]), false, &position, &error));
        assert_fen(&position, FEN_X, cases[i][1]);
    }
    static const char *const bad[] = {KINGS " w - - moves e2e4", KINGS " w - - hmvc x;",
                                      KINGS " w - - 0 1\r" KINGS " b - -", "\x1F\x8B\x08",
                                      KINGS " w - - id \"a\"\r" KINGS " b - -"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(fen_parse_epd(bad[i], strlen(bad[i]), false, &position, &error));
}

static void moves_are_read_loosely_and_written_strictly(void **unused) {
    static const char *const cases[][4] = {
        {BUSY, "e5d6", "e5d6", "exd6"},
        {BUSY, "exd6 e.p.", "e5d6", "exd6"},
        {BUSY, "bxc3", "b2c3", "bxc3"},
        {BUSY, "Bc3!?", "d2c3", "Bxc3"},
        {BUSY, "nf1-g3+", "f1g3", "Ng3"},
        {BUSY, "ba8Q", "b7a8q", "bxa8=Q+"},
        {BUSY, "b8=b", "b7b8b", "b8=B"},
        {BUSY, "E5E6", "e5e6", "e6"},
        {"r3k2r/8/8/8/8/8/8/4K3 b kq -", "0-0-0", "e8c8", "O-O-O"},
        {"r3k2r/8/8/8/8/8/8/4K3 b kq -", "e8g8", "e8g8", "O-O"},
        {"r3k2r/8/8/8/8/8/8/4K3 b kq -", "e8-g8", "e8g8", "O-O"},
        {"r3k2r/8/8/8/8/8/8/4K3 b kq -", "e8h8", "e8g8", "O-O"},
        {"6k1/8/8/8/8/8/8/K3R2R w - -", "e1g1", "e1g1", "Reg1+"},
        {"7k/8/8/B7/8/8/8/4B2K w - -", "B1c3", "e1c3", "Bec3+"},
        {"8/7k/8/8/8/Q7/8/Q1Q4K w - -", "a1c3", "a1c3", "Qa1c3"},
        {"8/7k/8/8/8/Q7/8/Q1Q4K w - -", "a3c3", "a3c3", "Q3c3"},
        {"4r1k1/8/8/8/8/8/4N3/1N2K3 w - -", "Nc3", "b1c3", "Nc3"},
        {"7k/8/6K1/8/8/8/8/R7 w - -", "Ra8", "a1a8", "Ra8#"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Chess position = position_of(cases[i][0], false);
        Error error;
        Move move = 0;
        char text[NOTATION_SIZE];
        if (!notation_parse(&position, cases[i][1], &move, &error))
            fail_msg("%s", error.message);
        assert_null(chess_check(&position, move));
        notation_format_uci(&position, move, text);
        assert_string_equal(text, cases[i][2]);
        notation_format_san(&position, move, text);
        assert_string_equal(text, cases[i][3]);
    }
}

static void a_move_that_is_unclear_is_refused(void **unused) {
    static const char *const cases[][2] = {
        {"", "not a move"},      {"(none)", "not a move"},        {"0000", "not a move"},
        {"e7e8k", "not a move"}, {"Qd1", "not a legal"},          {"O-O", "not a legal"},
        {"d6", "not a legal"},   {"b8", "what the pawn becomes"}, {"Nd2", "fits 2 moves"},
    };
    const Chess position = position_of("4k3/1P6/8/3pP3/8/8/8/1N2KN1R w K d6", false);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        assert_false(notation_parse(&position, cases[i][0], &(Move){0}, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

/* Each game's moves and a bar, or where and why it is refused. The copy has no NUL after it. */
static void read_book(const char *book, size_t length, size_t most_moves, Text *summary) {
    char *text = memory_copy(book, length);
    const Rules rules = must_parse_rules("chess");
    for (size_t start = 0, end = 0; pgn_next_game(text, length, &start, &end);) {
        Error error;
        BookEntry entry = {text + start, end - start, most_moves, 0};
        Opening line = {.start = rules.initial};
        const bool ok = pgn_read(&rules, &entry, &line, &error);
        if (!ok)
            text_format(summary, "%zu: %s", entry.lines_before, error.message);
        Chess position = *chess(&line.start);
        for (size_t i = 0; ok && i < line.count; i++) {
            char move[NOTATION_SIZE];
            assert_null(chess_check(&position, line.moves[i]));
            notation_format_uci(&position, line.moves[i], move);
            text_format(summary, "%s ", move);
            chess_apply(&position, line.moves[i]);
        }
        text_add_char(summary, '|');
        free(line.moves);
    }
    free(text);
}

static const char *const books[][2] = {
    {BOM "[Result \"*\"]\r\n\r\n1.e4 e5 2.\r\nNf3 *\r\n\r\n" BOM "[Result \"*\"]\r\n1. d4 1-0",
     "e2e4 e7e5 g1f3 |d2d4 |"},
    {"% a\n1. e4!? $1 {a ) 1-0\n[b \"c\"]} 1... e5; d5 {\n(1... c5 (1... a6 *) {(}) 2. d4$2 +/- "
     "0-1 {end}",
     "e2e4 e7e5 d2d4 |"},
    {"1. e4 * 1. d4 1/2-1/2\r1. c4", "e2e4 |d2d4 |c2c4 |"},
    {"[Event \"a\"]\n\n[Site \"\"]\n\n1. e4\n[Event \"b\"]\n\n[Event \"c\"]\n\n*", "e2e4 |||"},
    {"[A \"x\\\"] {\"][B \"C:\\\"]\n[C \"a \"b\" c\" ][D \"] *\"]\n1. e4 *", "e2e4 |"},
    {"[fen \"r3k3/8/8/8/3p4/8/4P3/4K2R w Kq - 0 9\"]\n9. e4 dxe3e.p. 10. 0-0 O-O-O+ *",
     "e2e4 d4e3 e1g1 e8c8 |"},
    {"[Event \"\"]\r\n\r\n1. e4\r\ne4 *\r\n1. d4 *",
     "3: move 1: \"e4\" is not a legal move for Black|d2d4 |"},
    {"1. f3 e5 2. g4 Qh4\n3. a3 *", "1: \"a3\" comes after the game has ended by checkmate|"},
    {"1. e4 e5\n\n1. d4 d5", "2: the moves start again at 1; end each game with *|"},
    {"1. e4\n{open\n[Event \"\"]\n1. d4 {shut} *", "1: the { of a comment has no }|d2d4 |"},
    {"1. e4\n(1. d4\n*", "1: the ( of a variation has no )|"},
    {"1. e4 ) *", "0: a ) closes no variation|"},
    {"[Event \"\"]\n[Site x]\n*", "1: [Site x] is not a tag; write it as [Name \"value\"]|"},
    {"[FEN \"8/8/8/8/8/8/8/8 w - -\"] *", "0: in the FEN tag: White has 0 kings, not one|"},
    {"[Variant \"Chess960\"] *", "0: this is Chess960, for which the game is chess:variant=960|"},
    {"[Variant \"Atomic\"] *", "0: the variant \"Atomic\" is neither chess nor Chess960|"},
};

static void pgn_books_are_read_whole_or_refused_by_line(void **unused) {
    Text summary = {0};
    for (size_t i = 0; i < COUNT_OF(books); i++, text_clear(&summary)) {
        read_book(books[i][0], strlen(books[i][0]), SIZE_MAX, &summary);
        assert_string_equal(text_string(&summary), books[i][1]);
    }
    read_book(books[0][0], strlen(books[0][0]), 2, &summary);
    assert_string_equal(summary.bytes, "e2e4 e7e5 |d2d4 |");
    text_free(&summary);
}

static void a_book_cut_anywhere_gives_legal_moves_or_an_error(void **unused) {
    Text summary = {0};
    for (size_t i = 0; i < COUNT_OF(books); i++)
        for (size_t length = 1; length < strlen(books[i][0]); length++)
            read_book(books[i][0], length, SIZE_MAX, &summary);
    text_free(&summary);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_fen_is_refused_with_its_cause),
        cmocka_unit_test(castling_rights_are_spelt_in_either_style),
        cmocka_unit_test(epd_lines_are_read_as_they_are_found),
        cmocka_unit_test(moves_are_read_loosely_and_written_strictly),
        cmocka_unit_test(a_move_that_is_unclear_is_refused),
        cmocka_unit_test(pgn_books_are_read_whole_or_refused_by_line),
        cmocka_unit_test(a_book_cut_anywhere_gives_legal_moves_or_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
