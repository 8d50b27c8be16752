/* The rules of Go, its options and its text. */
#include "games/go/go_support.h"

#define KO "...../.XO../XO.O./.XO../..... b"

/* Plays legal moves, written with spaces between. */
static Go after(Go position, const char *moves) {
    char *copy = str_copy(moves);
    for (char *rest = copy; rest;) {
        const Move move = move_of(&position, strsep(&rest, " "));
        assert_int_equal(position.turn.phase, PHASE_MOVE);
        assert_null(go_check(&position, move));
        go_apply(&position, move);
    }
    free(copy);
    return position;
}

static const char *objection(Go position, const char *move) {
    return go_check(&position, move_of(&position, move));
}

static void assert_result(Go position, const char *expected) {
    const Phrase result = go_margin_text(go_margin(&position));
    assert_string_equal(result.text, expected);
}

static void moves_are_numbered_from_a1_and_the_pass_comes_last(void **unused) {
    const Go small = start_of("size=2");
    Move moves[GO_MOVES_MAX];
    assert_moves(&small, moves, go_game_generate(&go_game, STATE_OF(&small), moves),
                 "A1 B1 A2 B2 pass");
    const Go large = start_of("");
    assert_moves(&large, (const Move[]){0, 1, 8, 9, 19, 20, 361, 362}, 8,
                 "pass A1 H1 J1 T1 A2 T19 #362");
    assert_int_equal(move_of(&large, " PASS\r"), 0);
    assert_int_equal(move_of(&large, "t19"), 361);
}

static void text_that_names_no_point_is_refused(void **unused) {
    static const char *const texts[] = {"", "I5", "K1", "A0", "A10", "5", "E5x", "passe", "resign"};
    const Go position = start_of("size=9");
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Move move = 0;
        Error error;
        assert_false(go_parse_move(&position, texts[i], &move, &error));
        assert_contains(error.message, "A1 to J9");
    }
}

/* The counts of legal positions are Tromp and Farnebaeck's. */
static void boards_with_liberties_are_as_many_as_published(void **unused) {
    static const struct {
        const char *options;
        unsigned colourings, legal;
    } cases[] = {{"size=2", 81, 57}, {"size=3", 19683, 12675}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Go position = start_of(cases[i].options);
        unsigned legal = 0;
        for (unsigned colouring = 0; colouring < cases[i].colourings; colouring++) {
            for (unsigned move = 1, place = 1; place < cases[i].colourings; move++, place *= 3)
                go_put(&position, go_cell_of(&position, move), colouring / place % 3);
            legal += !go_find_breathless(&position);
        }
        assert_int_equal(legal, cases[i].legal);
    }
}

static void a_ko_waits_for_one_move(void **unused) {
    const Go taken = after(position_of("size=5,ko=simple", KO), "C3");
    assert_position(taken, "...../.XO../X.XO./.XO../..... w ko=B3 moves=1");
    assert_contains(objection(taken, "B3"), "ko");
    assert_position(after(taken, "E1 pass B3"), "...../.XO../XO.O./.XO../....O b ko=C3 moves=4");
}

static void taking_one_back_for_two_is_no_ko(void **unused) {
    const Go position = position_of("size=5,ko=simple", "...../...../...../XXO../OO.O. b");
    assert_position(after(position, "C1 B1"), "...../...../...../XXO../.O.O. b moves=2");
}

static void capture_comes_before_suicide(void **unused) {
    assert_position(after(position_of("size=3", "OOO/O.O/OOO b"), "B2"), ".../.X./... w moves=1");
}

static void only_several_stones_may_commit_suicide_and_only_by_option(void **unused) {
    const char *text = "..O./...O/OO../X.O. b";
    assert_contains(objection(position_of("size=4", text), "B1"), "suicide");
    assert_contains(objection(position_of("size=4,suicide", text), "D4"), "single stone");
    assert_position(after(position_of("size=4,suicide", text), "B1"),
                    "..O./...O/OO../..O. w moves=1");
}

/* Whether the last of `moves` brings back the key of `start`. */
static bool returns_to(Go start, const char *moves) {
    const Go end = after(start, moves);
    return go_key(&end) == go_key(&start);
}

/* Black sends two and White returns one, so the board comes back with the other side to move. */
static void only_the_situational_key_knows_who_is_to_move(void **unused) {
    const char *text = "...../...../...../OOX../.X.X. b";
    assert_true(returns_to(position_of("size=5", text), "A1 C1 B1"));
    assert_false(returns_to(position_of("size=5,ko=situational", text), "A1 C1 B1"));
    assert_true(returns_to(position_of("size=5,ko=situational", text), "pass pass"));
}

static void area_is_stones_and_what_only_they_touch(void **unused) {
    const char *text = ".X.O./.X.O./.X.O./.XXO./..XO. b"; /* 6 + 6 against 5 + 5 */
    assert_result(position_of("size=5,komi=0", text), "B+2");
    assert_result(position_of("size=5,komi=2", text), "0");
    assert_result(position_of("size=5", text), "W+5.5");
    assert_result(position_of("size=5,komi=-0.5", text), "B+2.5");
    assert_result(position_of("size=3,komi=0", ".../.../... b"), "0");
    assert_result(after(start_of(""), "T19"), "B+353.5");
    assert_result(start_of("size=9,handicap=4"), "B+76.5");
}

static void two_passes_or_the_limit_end_the_game(void **unused) {
    const Go start = start_of("size=5,move-limit=4");
    assert_int_equal(after(start, "pass A1 pass").turn.phase, PHASE_MOVE);
    const Go passed = after(start, "A1 B1 pass pass");
    assert_int_equal(passed.turn.phase, PHASE_OVER);
    assert_string_equal(go_game.endings[go_game.ending(&go_game, STATE_OF(&passed))], "two passes");
    const Go stopped = after(start, "A1 B1 C1 pass");
    assert_int_equal(stopped.turn.phase, PHASE_OVER);
    assert_string_equal(go_game.endings[go_game.ending(&go_game, STATE_OF(&stopped))],
                        "a count at the move limit");
    assert_int_equal(start_of("size=9").rules.move_limit, 243);
    assert_int_equal(start_of("size=2").rules.move_limit, 100);
}

/* As GNU Go answers fixed_handicap. */
static void handicap_stones_go_on_the_usual_points(void **unused) {
    static const char *const cases[][2] = {
        {"handicap=2", "D4 Q16"},
        {"handicap=3", "D4 D16 Q16"},
        {"handicap=5", "D4 Q4 K10 D16 Q16"},
        {"handicap=6", "D4 Q4 D10 Q10 D16 Q16"},
        {"handicap=7", "D4 Q4 D10 K10 Q10 D16 Q16"},
        {"handicap=8", "D4 K4 Q4 D10 Q10 D16 K16 Q16"},
        {"size=13,handicap=4", "D4 K4 D10 K10"},
        {"size=9,handicap=9", "C3 E3 G3 C5 E5 G5 C7 E7 G7"},
        {"size=7,handicap=4", "C3 E3 C5 E5"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Go start = start_of(cases[i][0]);
        Move moves[GO_MOVES_MAX];
        assert_moves(&start, moves, go_list(&start, start.cells[GO_BLACK], moves), cases[i][1]);
        assert_int_equal(start.turn.side, GO_WHITE);
    }
}

static void bad_options_are_explained(void **unused) {
    static const char *const cases[][2] = {
        {"komi=6.3", "whole or half points"}, {"komi=1000", "\"komi\""},
        {"handicap=1", "komi=0.5"},           {"size=6,handicap=2", "size 7 or more"},
        {"size=8,handicap=5", "at most 4"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Go start;
        Error error;
        assert_false(try_start(cases[i][0], &start, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

static void positions_are_read_as_typed_or_explained(void **unused) {
    assert_position(position_of("size=3", " x..\r\n.o.\r\n... White MOVES=7 passes=1 "),
                    "X../.O./... w passes=1 moves=7");
    static const char *const cases[][2] = {
        {"X../..../...", "row 2 has 4 points"},   {"X../...", "row 1 has 0 points"},
        {".../.../.../...", "left over"},         {"XO./O../... b", "A3 has no liberty"},
        {".../.../... b ko=B2", "ko at B2"},      {"X../.../... b ko=A3", "ko at A3"},
        {".../.../... b ko=D1", "takes a point"}, {".../.../... passes=3", "0, 1 or 2"},
        {".../.../... moves=101", "limit, 100"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Go position = start_of("size=3");
        Error error;
        assert_false(try_parse(cases[i][0], &position, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

static void the_board_is_drawn_with_its_coordinates(void **unused) {
    const Go position = after(start_of("size=3,komi=7"), "A1 C2 pass");
    Text picture = {0};
    go_game_draw(&go_game, STATE_OF(&position), &picture);
    assert_string_equal(text_string(&picture), "   A B C\n"
                                               " 3 . . . 3\n"
                                               " 2 . . O 2\n"
                                               " 1 X . . 1\n"
                                               "   A B C\n"
                                               "Komi 7. Black has passed.\n");
    text_free(&picture);
}

static void compare_with_checker(const Go *position, Rng *rng) {
    Move moves[GO_MOVES_MAX];
    const size_t count = go_game_generate(&go_game, STATE_OF(position), moves);
    size_t accepted = 0;
    for (Move move = 1; move <= GO_MOVES_MAX; move++)
        if (!go_check(position, move))
            assert_int_equal(moves[accepted++], move);
    assert_int_equal(accepted + 1, count);
    assert_non_null(go_check(position, moves[0] | UINT64_C(1) << (9 + rng_below(rng, 55))));
}

static void the_generator_lists_what_the_checker_accepts(void **unused) {
    in_wild_games(compare_with_checker);
}

static void compare_keys(const Go *position, Rng *rng) {
    Move moves[GO_MOVES_MAX];
    uint64_t keys[GO_MOVES_MAX];
    const size_t count = go_game_generate(&go_game, STATE_OF(position), moves) - 1;
    assert_int_equal(go_next_keys(position, moves, keys), count);
    for (size_t i = 0; i < count; i++) {
        Go next = *position;
        go_apply(&next, moves[i]);
        assert_int_equal(keys[i], go_key(&next));
    }
}

static void keys_are_foreseen_without_playing(void **unused) {
    in_wild_games(compare_keys);
}

/* The key of a position that is read owes nothing to the moves that led to it. */
static void reread(const Go *position, Rng *rng) {
    Go read = {.rules = position->rules};
    Error error;
    assert_true(try_parse(state_text(&go_game, STATE_OF(position)).text, &read, &error));
    assert_memory_equal(&read, position, sizeof read);
}

static void positions_survive_text(void **unused) {
    in_wild_games(reread);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moves_are_numbered_from_a1_and_the_pass_comes_last),
        cmocka_unit_test(text_that_names_no_point_is_refused),
        cmocka_unit_test(boards_with_liberties_are_as_many_as_published),
        cmocka_unit_test(a_ko_waits_for_one_move),
        cmocka_unit_test(taking_one_back_for_two_is_no_ko),
        cmocka_unit_test(capture_comes_before_suicide),
        cmocka_unit_test(only_several_stones_may_commit_suicide_and_only_by_option),
        cmocka_unit_test(only_the_situational_key_knows_who_is_to_move),
        cmocka_unit_test(area_is_stones_and_what_only_they_touch),
        cmocka_unit_test(two_passes_or_the_limit_end_the_game),
        cmocka_unit_test(handicap_stones_go_on_the_usual_points),
        cmocka_unit_test(bad_options_are_explained),
        cmocka_unit_test(positions_are_read_as_typed_or_explained),
        cmocka_unit_test(the_board_is_drawn_with_its_coordinates),
        cmocka_unit_test(the_generator_lists_what_the_checker_accepts),
        cmocka_unit_test(keys_are_foreseen_without_playing),
        cmocka_unit_test(positions_survive_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
