/* The rules of chess: moves, endings, repetition, the starts and the heuristic. */
#include "games/chess/rules/notation.h"
#include "support/support.h"

/* A copy of a position, as the Game takes it. */
#define STATE_OF(position)                                                                         \
    (&(union {                                                                                     \
          Chess chess;                                                                             \
          State state;                                                                             \
      }){*(position)}                                                                              \
          .state)

#define START "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
#define KIWIPETE "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"

/* As Chess960, which allows every position and spells castling as it is encoded. */
static Chess position_of(const char *fen) {
    Error error;
    Chess position;
    if (!fen_parse(fen, true, &position, &error))
        fail_msg("%s: %s", fen, error.message);
    return position;
}

static Move move_of(const Chess *position, const char *text) {
    Error error;
    Move move = 0;
    if (!notation_parse(position, text, &move, &error))
        fail_msg("%s", error.message);
    return move;
}

static Chess after(const char *fen, const char *text) {
    Chess position = position_of(fen);
    const Move move = move_of(&position, text);
    assert_null(chess_check(&position, move));
    chess_apply(&position, move);
    return position;
}

static uint64_t perft(const Chess *position, int depth) {
    Move moves[CHESS_MOVES_MAX];
    const size_t count = chess_generate(position, moves);
    uint64_t leaves = depth == 1 ? count : 0;
    for (size_t i = 0; depth > 1 && i < count; i++) {
        Chess next = *position;
        chess_apply(&next, moves[i]);
        leaves += perft(&next, depth - 1);
    }
    return leaves;
}

/* From the Chess Programming Wiki's tables for chess and Chess960. */
static void perft_gives_the_published_counts(void **unused) {
    static const struct {
        const char *fen;
        int depth;
        uint64_t leaves;
    } cases[] = {
        {START, 5, 4865609},
        {KIWIPETE, 4, 4085603},
        {"8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 6, 11030083},
        {"r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 4, 422333},
        {"rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 4, 2103487},
        {"r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10", 4, 3894594},
        {"bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9", 4, 326672},
        {"2nnrbkr/p1qppppp/8/1ppb4/6PP/3PP3/PPP2P2/BQNNRBKR w HEhe - 1 9", 4, 667366},
        {"b1q1rrkb/pppppppp/3nn3/8/P7/1PPP4/4PPPP/BQNNRKRB w GE - 1 9", 4, 273318},
        {"R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1", 1, 218},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Chess position = position_of(cases[i].fen);
        assert_int_equal(perft(&position, cases[i].depth), cases[i].leaves);
    }
}

typedef struct {
    Chess position;
    Move moves[CHESS_MOVES_MAX];
    size_t count, accepted;
} Listing;

static void compare_with_checker(void *context, Move move) {
    Listing *listing = context;
    if (chess_check(&listing->position, move))
        return;
    size_t times = 0;
    for (size_t i = 0; i < listing->count; i++)
        times += listing->moves[i] == move;
    assert_int_equal(times, 1);
    listing->accepted++;
}

/* Reading a FEN works everything out afresh, so it tests the short cuts of chess_apply. */
static void random_games_agree_with_the_checker_and_with_fen(void **unused) {
    Rng rng = rng_seeded(1);
    for (int game = 0; game < 30; game++) {
        Listing now = {game % 3 ? chess_start(rng_below(&rng, CHESS_STARTS), true)
                                : position_of(KIWIPETE)};
        while (now.position.turn.phase == PHASE_MOVE) {
            now.count = chess_generate(&now.position, now.moves);
            now.accepted = 0;
            chess_game_candidates(&chess_game, STATE_OF(&now.position), compare_with_checker, &now);
            assert_int_equal(now.accepted, now.count);
            chess_apply(&now.position, now.moves[rng_below(&rng, now.count)]);
            char fen[FEN_SIZE];
            fen_format(&now.position, game % 2 ? FEN_X : FEN_SHREDDER, fen);
            const Chess read = position_of(fen);
            assert_memory_equal(&read, &now.position, sizeof read);
        }
    }
}

/* Stored games and digests hold these, so they may never change. */
static void the_encoding_and_the_order_of_moves_are_fixed(void **unused) {
    const Chess position = position_of("n3k3/1P2r3/8/2pP4/8/8/4R2P/1N2KB1R w H c6 3 7");
    Move moves[CHESS_MOVES_MAX];
    Text list = {0};
    for (size_t i = 0, count = chess_generate(&position, moves); i < count; i++) {
        char text[NOTATION_SIZE];
        notation_format_uci(&position, moves[i], text);
        text_format(&list, "%s ", text);
    }
    assert_string_equal(list.bytes,
                        "h2h3 d5d6 h2h4 b7b8q b7b8n b7b8r b7b8b b7a8q b7a8n b7a8r b7a8b "
                        "b1d2 b1a3 b1c3 f1g2 f1h3 h1g1 e2e3 e2e4 e2e5 e2e6 e2e7 d5c6 "
                        "e1d1 e1d2 e1f2 ");
    text_free(&list);
    assert_int_equal(move_of(&position, "b7a8n"), 56 + (49 << 6) + (2 << 12));
    const uint8_t header[] = {WHITE, PHASE_MOVE, 0x80, 0, 0x80 + 42, 3, 7, 0};
    assert_memory_equal(&position, header, sizeof header);
}

static void the_checker_names_the_rule(void **unused) {
    static const char *const cases[][3] = {
        {START, "e7e5", "start on a piece"},
        {START, "d1d2", "end on a piece"},
        {START, "e2e5", "two from its start"},
        {START, "e2d3", "only to capture"},
        {START, "e2e4q", "only a pawn that reaches"},
        {START, "g1g3", "a knight moves"},
        {START, "f1f3", "a bishop moves"},
        {START, "a1b3", "a rook moves"},
        {START, "d1e3", "a queen moves"},
        {START, "e1e3", "a king moves"},
        {START, "f1c4", "pass over"},
        {START, "e1h1", "to be empty"},
        {"4k3/P7/8/8/8/8/8/4K3 w - -", "a7a8", "must become"},
        {"4k3/8/8/8/8/4n3/4P3/4K3 w - -", "e2e4", "over empty squares"},
        {"4k3/8/8/8/8/8/8/4K2R w - -", "e1h1", "have not moved"},
        {"4k3/4r3/8/8/8/8/8/4K2R w K -", "e1h1", "out of check"},
        {"4k3/5r2/8/8/8/8/8/4K2R w K -", "e1h1", "across"},
        {"4k3/8/8/8/8/8/8/qRK5 w B -", "c1b1", "into check"},
        {"4k3/8/8/K2pP2r/8/8/8/8 w - -", "e5d6", "only to capture"},
        {"4k3/4r3/8/8/8/8/4N3/4K3 w - -", "e2c3", "own king in check"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Chess position = position_of(cases[i][0]);
        const char *rule = chess_check(&position, move_of(&position, cases[i][1]));
        assert_non_null(rule);
        assert_contains(rule, cases[i][2]);
    }
}

static void games_end_by_the_rules(void **unused) {
    static const char *const cases[][3] = {
        {"7k/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra8", "checkmate"},
        {"7k/8/8/6K1/8/8/8/R7 w - - 99 80", "Ra8", "fifty moves"},
        {"7k/p7/8/6K1/8/8/P7/R7 w - - 99 80", "Rb1", "fifty moves"},
        {"7k/8/8/6K1/8/8/P7/R7 w - - 99 80", "a3", "unfinished"},
        {"4k3/8/8/8/8/8/8/4K2R w K - 99 80", "O-O", "fifty moves"},
        {"7k/8/6K1/8/8/8/8/5Q2 w - - 99 80", "Qf7", "stalemate"},
        {"7k/5Kp1/6P1/8/8/8/8/B7 w - -", "Bb2", "stalemate"},
        {"7k/8/8/8/8/8/r7/KN6 w - -", "Kxa2", "insufficient material"},
        {"1b5k/8/8/8/8/8/r7/K1B1B3 w - -", "Kxa2", "insufficient material"},
        {"b6k/8/8/8/8/8/r7/K1B5 w - -", "Kxa2", "unfinished"},
        {"7k/8/8/8/8/8/r7/KNN5 w - -", "Kxa2", "unfinished"},
        {"n6k/8/8/8/8/8/r7/K1B5 w - -", "Kxa2", "unfinished"},
        {"7k/P7/8/8/8/8/8/K7 w - -", "a8=B", "insufficient material"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Chess end = after(cases[i][0], cases[i][1]);
        assert_string_equal(chess_ending_names[chess_ending(&end)], cases[i][2]);
        assert_int_equal(end.turn.phase == PHASE_MOVE, chess_ending(&end) == CHESS_UNFINISHED);
    }
}

static bool repeats(Chess position, const char *fen) {
    const Chess other = position_of(fen);
    return chess_repetition_key(&position) == chess_repetition_key(&other);
}

static void the_repetition_key_holds_rights_but_no_counters(void **unused) {
    const Chess rights = position_of("r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1");
    assert_true(repeats(rights, "r3k3/8/8/8/8/8/8/4K2R w Kq - 12 30"));
    assert_false(repeats(rights, "r3k3/8/8/8/8/8/8/4K2R b Kq -"));
    assert_false(repeats(rights, "r3k3/8/8/8/8/8/8/4K2R w K -"));
    assert_false(repeats(rights, "r3k3/8/8/8/8/8/8/4K2R w q -"));
    assert_false(repeats(rights, "r3k3/8/8/8/8/8/8/3K3R w q -"));
    assert_false(
        repeats(after("4k3/3p4/8/K3P3/8/8/8/7r b - -", "d5"), "4k3/8/8/K2pP3/8/8/8/7r w - -"));
    assert_true(
        repeats(after("4k3/3p4/8/K3P2r/8/8/8/8 b - -", "d5"), "4k3/8/8/K2pP2r/8/8/8/8 w - -"));
}

static void a_bare_king_cannot_win_on_time(void **unused) {
    const Chess position = position_of("4k3/8/8/8/8/8/4P3/4K3 w - -");
    State state = {.bytes = {0}};
    *(Chess *)&state = position;
    assert_true(chess_game.can_win(&chess_game, &state, WHITE));
    assert_false(chess_game.can_win(&chess_game, &state, BLACK));
}

static void the_starts_have_their_standard_numbers(void **unused) {
    assert_true(
        repeats(chess_start(0, true), "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq -"));
    assert_true(repeats(chess_start(518, true), START));
    assert_true(
        repeats(chess_start(959, true), "rkrnnqbb/pppppppp/8/8/8/8/PPPPPPPP/RKRNNQBB w KQkq -"));
    Chess starts[CHESS_STARTS];
    for (unsigned i = 0; i < CHESS_STARTS; i++) {
        char fen[FEN_SIZE];
        starts[i] = chess_start(i, true);
        fen_format(&starts[i], FEN_X, fen);
        assert_contains(fen, " w KQkq - 0 1");
        const Chess read = position_of(fen);
        assert_memory_equal(&read, &starts[i], sizeof read);
        assert_int_equal(
            bits_count(read.diagonals & ~read.straights & read.sides[WHITE] & CHESS_DARK_SQUARES),
            1);
        for (unsigned earlier = 0; earlier < i; earlier++)
            assert_true(chess_repetition_key(&starts[earlier]) != chess_repetition_key(&read));
    }
}

static int value_of(const char *fen) {
    const Chess position = position_of(fen);
    return chess_game_value(&chess_game, STATE_OF(&position));
}

static void the_heuristic_is_fair_bounded_and_sees_a_recapture(void **unused) {
    assert_int_equal(value_of(START), 0);
    assert_int_equal(value_of(KIWIPETE),
                     -value_of("r3k2r/pppbbppp/2n2q1P/1P2p3/3pn3/BN2PNP1/P1PPQPB1/R3K2R b KQkq -"));
    assert_in_range(value_of("k7/pp6/8/8/8/7K/1QQQQQQQ/QQQQQQQQ w - -"), 5000, VALUE_LIMIT - 1);
    const char *bait = "4k3/pp6/2p5/3p4/8/8/PPP5/3QK3 w - -";
    const Chess greedy = after(bait, "Qxd5");
    const Chess calm = after(bait, "Qd4");
    assert_true(chess_game_value(&chess_game, STATE_OF(&greedy)) <
                chess_game_value(&chess_game, STATE_OF(&calm)) - 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(perft_gives_the_published_counts),
        cmocka_unit_test(random_games_agree_with_the_checker_and_with_fen),
        cmocka_unit_test(the_encoding_and_the_order_of_moves_are_fixed),
        cmocka_unit_test(the_checker_names_the_rule),
        cmocka_unit_test(games_end_by_the_rules),
        cmocka_unit_test(the_repetition_key_holds_rights_but_no_counters),
        cmocka_unit_test(a_bare_king_cannot_win_on_time),
        cmocka_unit_test(the_starts_have_their_standard_numbers),
        cmocka_unit_test(the_heuristic_is_fair_bounded_and_sees_a_recapture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
