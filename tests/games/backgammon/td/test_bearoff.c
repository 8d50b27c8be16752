#include "games/backgammon/td/bearoff.h"
#include "support/support.h"

static int compute(void **fixture) {
    *fixture = memory_new_aligned(sizeof(Bearoff));
    bearoff_compute(*fixture);
    return 0;
}

static int clean_up(void **fixture) {
    free(*fixture);
    return 0;
}

/* Checkers on the points 1 to 6. */
#define HOME(...) ((const uint8_t[BOARD_PLACES]){0, __VA_ARGS__})

static double mean_rolls(const float *chances, size_t rolls) {
    double mean = 0;
    for (size_t n = 0; n < rolls; n++)
        mean += (double)n * chances[n];
    return mean;
}

static double mean_of(const Bearoff *table, const uint8_t *checkers) {
    return mean_rolls(table->all_off[bearoff_index(checkers)], BEAROFF_ROLLS);
}

/* From bearoffdump, of GNU Backgammon 1.07. */
static void the_mean_rolls_are_gnubgs(void **fixture) {
    const Bearoff *table = *fixture;
    assert_near(mean_of(table, HOME(0, 0, 0, 0, 0, 2)), 2.110, 6e-4);
    assert_near(mean_of(table, HOME(1, 1, 1, 1, 1, 1)), 3.464, 6e-4);
    assert_near(mean_of(table, HOME(2, 2, 2, 2, 2, 2)), 6.360, 6e-4);
    assert_near(mean_of(table, HOME(15, 0, 0, 0, 0, 0)), 6.980, 6e-4);
    assert_near(mean_of(table, HOME(0, 0, 0, 5, 5, 5)), 10.074, 6e-4);
    assert_near(mean_of(table, HOME(0, 0, 0, 0, 0, 15)), 12.266, 6e-4);
    assert_int_equal(bearoff_index(HOME(0, 0, 0, 0, 0, 15)), BEAROFF_POSITIONS - 1);
    assert_near(mean_rolls(table->first_off[BEAROFF_FULL - 1], BEAROFF_FIRST_ROLLS), 1.616, 6e-4);
}

static double rollers_chance_against_itself(const Bearoff *table, const uint8_t *checkers) {
    Board board;
    memcpy(board.checkers[MOVER], checkers, BOARD_PLACES);
    memcpy(board.checkers[WAITER], checkers, BOARD_PLACES);
    return 1 - bearoff_chances(table, &board).win;
}

static void the_roll_is_worth_what_gnubg_says(void **fixture) {
    assert_near(rollers_chance_against_itself(*fixture, HOME(2, 2, 2, 2, 2, 2)), 0.6569, 1e-4);
    assert_near(rollers_chance_against_itself(*fixture, HOME(0, 0, 0, 5, 5, 5)), 0.5961, 1e-4);
}

static void assert_certain(const float *chances, size_t rolls) {
    double total = 0;
    for (size_t n = 0; n < rolls; n++)
        total += chances[n];
    assert_near(total, 1, 1e-5);
}

static void every_row_holds_all_that_can_happen(void **fixture) {
    const Bearoff *table = *fixture;
    for (size_t i = 0; i < BEAROFF_POSITIONS; i++)
        assert_certain(table->all_off[i], BEAROFF_ROLLS);
    for (size_t i = 0; i < BEAROFF_FULL; i++)
        assert_certain(table->first_off[i], BEAROFF_FIRST_ROLLS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mean_rolls_are_gnubgs),
        cmocka_unit_test(the_roll_is_worth_what_gnubg_says),
        cmocka_unit_test(every_row_holds_all_that_can_happen),
    };
    return cmocka_run_group_tests(tests, compute, clean_up);
}
