#include "games/backgammon/td/cube_search.h"
#include "support/support.h"

static MatchTable table;

static Odds odds_of(double win, double gammon, double lose_gammon) {
    return (Odds){{[OUTPUT_WIN] = (int32_t)(win * ODDS_ONE),
                   [OUTPUT_WIN_GAMMON] = (int32_t)(gammon * ODDS_ONE),
                   [OUTPUT_LOSE_GAMMON] = (int32_t)(lose_gammon * ODDS_ONE)}};
}

/* Kazaross-XG2, the table of GNU Backgammon. */
static void the_match_table_is_near_the_published_one(void **unused) {
    static const struct {
        int own, other;
        double chance;
    } known[] = {{1, 2, 0.6774}, {1, 3, 0.7508}, {1, 4, 0.8144}, {2, 3, 0.5995},
                 {2, 4, 0.6687}, {3, 5, 0.6480}, {5, 7, 0.6264}, {7, 11, 0.7002}};
    static const double trailing[] = {0.4880, 0.3226, 0.3100, 0.1901};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        assert_near(table.before[known[i].own][known[i].other], known[i].chance, 0.009);
    for (size_t i = 0; i < COUNT_OF(trailing); i++)
        assert_near(table.trailing[2 + i], trailing[i], 0.009);
}

static void the_two_sides_chances_add_up_and_a_point_never_hurts(void **unused) {
    for (int own = 1; own <= MATCH_LENGTH_MAX; own++)
        for (int other = 1; other <= MATCH_LENGTH_MAX; other++) {
            assert_near(table.before[own][other] + table.before[other][own], 1, 1e-9);
            assert_true(own == 1 || table.before[own][other] < table.before[own - 1][other] + 1e-9);
        }
}

/* To own a 2 is then as good as to lose 1. */
static void the_take_point_is_25_percent_dead_and_20_live(void **unused) {
    const Stakes taken = {.level = 1, .owner = 0, .limit = CUBE_LEVEL_MAX};
    assert_near(equity_estimate(&table, &taken, 0, odds_of(0.25, 0, 0), 0), -1, 1e-4);
    assert_near(equity_estimate(&table, &taken, 0, odds_of(0.20, 0, 0), 1), -1, 1e-4);
}

static void a_cube_at_its_limit_is_dead(void **unused) {
    const Stakes last = {.level = 2, .owner = 0, .limit = 2};
    assert_near(equity_estimate(&table, &last, 0, odds_of(0.6, 0.2, 0.1), 0.68), 4 * 0.3, 1e-4);
}

static void gammons_do_not_count_at_double_match_point(void **unused) {
    const Stakes last = {.owner = CUBE_CENTRE, .limit = 6, .length = 5, .score = {4, 4}};
    assert_near(equity_estimate(&table, &last, 1, odds_of(0.7, 0.5, 0.1), 0.68), 0.4, 1e-4);
}

int main(void) {
    match_table_compute(&table);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_match_table_is_near_the_published_one),
        cmocka_unit_test(the_two_sides_chances_add_up_and_a_point_never_hurts),
        cmocka_unit_test(the_take_point_is_25_percent_dead_and_20_live),
        cmocka_unit_test(a_cube_at_its_limit_is_dead),
        cmocka_unit_test(gammons_do_not_count_at_double_match_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
