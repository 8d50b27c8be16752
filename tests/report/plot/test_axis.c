#include "base/rng.h"
#include "report/plot/plot.h"
#include "support/support.h"

#include <math.h>

static Axis settled(Axis axis, double low, double high) {
    axis_include(&axis, low);
    axis_include(&axis, high);
    axis_include(&axis, NAN);
    axis_include(&axis, INFINITY);
    axis_settle(&axis, 5);
    return axis;
}

static void assert_ticks(Axis axis, const char *expected) {
    Text ticks = {0};
    for (size_t i = 0; i < axis.tick_count; i++)
        text_format(&ticks, "%s%s", i ? "|" : "", axis_tick_text(&axis, axis.ticks[i]).text);
    assert_string_equal(text_string(&ticks), expected);
    text_free(&ticks);
}

static void ticks_are_round_and_in_their_unit(void **state) {
    assert_ticks(settled((Axis){.unit = UNIT_SCORE}, 0.483, 0.521), "48%|49%|50%|51%|52%|53%");
    assert_ticks(settled((Axis){.unit = UNIT_ELO}, -150, 420), "−200|0|+200|+400|+600");
    assert_ticks(settled((Axis){.unit = UNIT_COUNT, .from_zero = true}, 900, 1900),
                 "0|500|1k|1.5k|2k");
    assert_ticks(settled((Axis){.unit = UNIT_COUNT, .from_zero = true}, 1, 2), "0|1|2");
    assert_ticks(settled((Axis){.unit = UNIT_NANOSECONDS, .logarithmic = true}, 80, 2e6),
                 "100 ns|1 µs|10 µs|100 µs|1 ms");
}

static void a_score_axis_stays_between_none_and_all(void **state) {
    assert_true(settled((Axis){.unit = UNIT_SCORE}, 0, 0).low == 0);
    assert_true(settled((Axis){.unit = UNIT_SCORE}, 1, 1).high == 1);
}

static void any_range_is_held_and_marked(void **state) {
    Rng rng = rng_seeded(1);
    for (int i = 0; i < 20000; i++) {
        const double low = pow(10, rng_below(&rng, 1400) / 100.0 - 4);
        const double high = i % 10 ? low * (1 + pow(10, rng_below(&rng, 1300) / 100.0 - 4)) : low;
        const Axis axis = settled((Axis){.unit = UNIT_RATE, .logarithmic = i % 3 == 0}, low, high);
        assert_true(axis_share(&axis, low) > -1e-6 && axis_share(&axis, high) < 1 + 1e-6);
        assert_in_range(axis.tick_count, 2, 8);
    }
}

static void a_near_sweep_does_not_read_as_a_sweep(void **state) {
    assert_string_equal(unit_phrase(UNIT_SHARE, 0.0001).text, "<0.1%");
    assert_string_equal(unit_phrase(UNIT_SHARE, 0.9999).text, ">99.9%");
    assert_string_equal(unit_phrase(UNIT_SHARE, 1).text, "100.0%");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ticks_are_round_and_in_their_unit),
        cmocka_unit_test(a_score_axis_stays_between_none_and_all),
        cmocka_unit_test(any_range_is_held_and_marked),
        cmocka_unit_test(a_near_sweep_does_not_read_as_a_sweep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
