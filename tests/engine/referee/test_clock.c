/* Time controls as people write them, and what a clock does with each. */
#include "engine/referee/clock.h"
#include "support/support.h"

#include <math.h>

static TimeControl must_parse(const char *text) {
    TimeControl control;
    Error error;
    if (!time_control_parse(text, &control, &error))
        fail_msg("%s: %s", text, error.message);
    return control;
}

static Clock clock_of(const char *text, double margin) {
    const TimeControl control = must_parse(text);
    return clock_start(&control, margin);
}

static void each_control_has_one_spelling(void **unused) {
    static const char *const cases[][2] = {
        {"10+0.1", "10+0.1"},
        {" 10 + 100ms ", "10+0.1"},
        {"10+0", "10"},
        {"1:30+1", "90+1"},
        {"2:00", "120"},
        {"40/60", "40/60"},
        {"40/1:00+0.5", "40/60+0.5"},
        {"MOVE = 200ms", "move=0.2"},
        {"nodes=5,000", "nodes=5000"},
        {"depth=8,nodes=5000", "nodes=5000,depth=8"},
        {"10+1, depth=8", "10+1,depth=8"},
        {"depth=8,10+1", "10+1,depth=8"},
        {"nodes=5,000,40/60", "40/60,nodes=5000"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const TimeControl control = must_parse(cases[i][0]);
        Text spelling = {0};
        time_control_write(&control, &spelling);
        assert_string_equal(text_string(&spelling), cases[i][1]);
        text_free(&spelling);
    }
}

static void nonsense_is_refused_with_examples(void **unused) {
    static const char *const cases[] = {"",
                                        "0",
                                        "-1",
                                        "fast",
                                        "10+",
                                        "+1",
                                        "10+-1",
                                        "0/60",
                                        "40/",
                                        "1:2:3",
                                        "nan",
                                        "inf",
                                        "move=",
                                        "move=0",
                                        "nodes=0",
                                        "depth=1001",
                                        "plies=3",
                                        "10,move=1",
                                        "move=1,move=2",
                                        "depth=3,depth=4",
                                        "nodes=3,nodes=4",
                                        "14400:01"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        if (time_control_parse(cases[i], &(TimeControl){0}, &error))
            fail_msg("\"%s\" was accepted", cases[i]);
        assert_contains(error.message, "like 10+0.1");
    }
}

static void a_clock_runs_down_and_gains_its_increment(void **unused) {
    Clock clock = clock_of("10+1", 0);
    assert_near(clock_allowance(&clock), 11, 0);
    assert_true(clock_charge(&clock, 4));
    assert_near(clock_allowance(&clock), 8, 0);
    assert_true(clock_charge(&clock, 8));
    assert_near(clock_allowance(&clock), 1, 0);
    assert_false(clock_charge(&clock, 1.001));
}

static void a_period_adds_to_what_is_left(void **unused) {
    Clock clock = clock_of("2/10", 0);
    assert_true(clock_charge(&clock, 3));
    assert_int_equal(clock.moves_to_go, 1);
    assert_true(clock_charge(&clock, 3));
    assert_int_equal(clock.moves_to_go, 2);
    assert_near(clock_allowance(&clock), 14, 0);
}

static void a_margin_forgives_and_leaves_no_debt(void **unused) {
    Clock clock = clock_of("1", 0.5);
    assert_true(clock_charge(&clock, 1.25));
    assert_near(clock.left, 0, 0);
    assert_true(clock_charge(&clock, 0.5));
    assert_false(clock_charge(&clock, 0.75));
}

static void a_time_a_move_is_not_saved_up(void **unused) {
    Clock clock = clock_of("move=2", 0);
    assert_true(clock_charge(&clock, 0.25));
    assert_near(clock_allowance(&clock), 2, 0);
}

static void a_search_limit_never_runs_out(void **unused) {
    Clock clock = clock_of("nodes=10,depth=2", 0);
    assert_true(isinf(clock_allowance(&clock)));
    assert_true(clock_charge(&clock, 1e6));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_control_has_one_spelling),
        cmocka_unit_test(nonsense_is_refused_with_examples),
        cmocka_unit_test(a_clock_runs_down_and_gains_its_increment),
        cmocka_unit_test(a_period_adds_to_what_is_left),
        cmocka_unit_test(a_margin_forgives_and_leaves_no_debt),
        cmocka_unit_test(a_time_a_move_is_not_saved_up),
        cmocka_unit_test(a_search_limit_never_runs_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
