/* What the built-in players know about Go: sensible moves, the heuristic and the playout. */
#include "games/go/go_support.h"
#include "games/go/rules/position.h"

#include <math.h>

/* Black has eyes at A1 and A3, and White at E1 and E3. */
#define SETTLED "XXXOO/XXXOO/.XXO./XXXOO/.XXO."

static void assert_search_moves(const char *options, const char *text, const char *expected) {
    const Go position = position_of(options, text);
    Move moves[GO_MOVES_MAX];
    assert_moves(&position, moves,
                 go_game_sensible_moves(&go_game, STATE_OF(&position), NULL, 0, moves), expected);
}

static void an_eye_is_left_alone_unless_it_is_false(void **unused) {
    assert_search_moves("size=3", ".../X../.X. b", "C1 B2 C2 A3 B3 C3");
    assert_search_moves("size=3", ".../XO./.X. b", "A1 C1 C2 A3 B3 C3");
    assert_search_moves("size=4", "..../OX../X.X./.X.. b", "C1 D1 D2 C3 D3 A4 B4 C4 D4");
    assert_search_moves("size=4", "..../OXO./X.X./.X.. b", "C1 D1 B2 D2 D3 A4 B4 C4 D4");
}

static void suicide_is_never_sensible(void **unused) {
    assert_search_moves("size=3,suicide", ".../OOO/X.O b", "A3 B3 C3");
}

static void the_pass_is_for_when_nothing_else_is_left(void **unused) {
    assert_search_moves("size=5", SETTLED " b", "pass");
    assert_search_moves("size=2", "../.. w passes=1", "A1 B1 A2 B2");
    const Go position = position_of("size=5", "XX.OO/XXXOO/.XXO./XXXOO/.XXO. b");
    const Move last = move_of(&position, "C5");
    Rng rng = rng_seeded(1);
    Move moves[GO_MOVES_MAX];
    assert_int_equal(go_random_move(&position, NULL, 0, &rng), last);
    assert_int_equal(go_random_move(&position, &last, 1, &rng), GO_PASS);
    assert_moves(&position, moves,
                 go_game_sensible_moves(&go_game, STATE_OF(&position), &last, 1, moves), "pass");
}

static void whoever_leads_may_keep_a_seki(void **unused) {
    assert_search_moves("size=3,komi=0.5", "X.O/XXO/X.O b", "B1 B3 pass");
    assert_search_moves("size=3,komi=0.5", "X.O/XXO/X.O w", "B1 B3");
    assert_search_moves("size=3,komi=1.5", "X.O/XXO/X.O w", "B1 B3 pass");
}

static int value_after(Go position, const char *move) {
    go_apply(&position, move_of(&position, move));
    return go_game_value(&go_game, STATE_OF(&position));
}

static void the_heuristic_prefers_what_a_beginner_is_taught(void **unused) {
    const Go empty = start_of("size=9");
    assert_true(value_after(empty, "E5") > value_after(empty, "A1"));
    assert_true(value_after(empty, "A1") > value_after(empty, "pass"));
    const Go atari = position_of("size=5", "...../.X.../XO.../.X.../..... w");
    assert_true(value_after(atari, "C3") < value_after(atari, "D4"));
    const Go settled = position_of("size=5", SETTLED " b");
    assert_true(value_after(settled, "pass") > value_after(settled, "A1"));
}

static void a_playout_counts_a_settled_board_as_it_is(void **unused) {
    const Go position = position_of("size=5,komi=0.5", SETTLED " b");
    Rng rng = rng_seeded(1);
    assert_int_equal(go_playout(&position, &rng), 2 * (15 - 10) - 1);
}

static void play_one_move(const Go *position, Rng *rng) {
    Go nearly_over = *position;
    nearly_over.rules.move_limit = position->played + 1;
    const int margin = go_playout(&nearly_over, rng);
    Move moves[GO_MOVES_MAX];
    const size_t count = go_game_sensible_moves(&go_game, STATE_OF(position), NULL, 0, moves);
    for (size_t i = 0; i < count; i++) {
        Go end = *position;
        go_apply(&end, moves[i]);
        if (go_margin(&end) == margin && (moves[i] != GO_PASS || count == 1))
            return;
    }
    fail_msg("no sensible move in %s gives %d", state_text(&go_game, STATE_OF(position)).text,
             margin);
}

static void a_playout_of_one_move_plays_a_sensible_one(void **unused) {
    in_wild_games(play_one_move);
}

static int slow_playout(Go position, Rng *rng) {
    const int size = position.rules.size;
    for (int i = 0; i < 3 * size * size && position.turn.phase != PHASE_OVER; i++)
        go_apply(&position, go_random_move(&position, NULL, 0, rng));
    return go_margin(&position);
}

/* From late positions few results are possible, so a slip in a rule shows as a difference in how
 * often one of them comes. */
static void playouts_end_as_games_of_sensible_moves_do(void **unused) {
    enum { STARTS = 100, PLAYOUTS = 400, MARGIN_MOST = 2 * 5 * 5 };
    Rng rng = rng_seeded(2);
    for (unsigned start = 0; start < STARTS; start++) {
        const uint8_t size = 2 + start % 4;
        Go position = go_empty((GoRules){.size = size, .move_limit = GO_LENGTH_MAX});
        while (position.played < size * size - start % 5 && position.turn.phase != PHASE_OVER)
            go_apply(&position, wild_move(&position, &rng));
        int quick[2 * MARGIN_MOST + 1] = {0};
        int slow[2 * MARGIN_MOST + 1] = {0};
        for (int i = 0; i < PLAYOUTS; i++) {
            quick[MARGIN_MOST + go_playout(&position, &rng)]++;
            slow[MARGIN_MOST + slow_playout(position, &rng)]++;
        }
        for (size_t i = 0; i < COUNT_OF(quick); i++)
            assert_near(quick[i], slow[i], 4.5 * sqrt(quick[i] + slow[i]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_eye_is_left_alone_unless_it_is_false),
        cmocka_unit_test(suicide_is_never_sensible),
        cmocka_unit_test(the_pass_is_for_when_nothing_else_is_left),
        cmocka_unit_test(whoever_leads_may_keep_a_seki),
        cmocka_unit_test(the_heuristic_prefers_what_a_beginner_is_taught),
        cmocka_unit_test(a_playout_counts_a_settled_board_as_it_is),
        cmocka_unit_test(a_playout_of_one_move_plays_a_sensible_one),
        cmocka_unit_test(playouts_end_as_games_of_sensible_moves_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
