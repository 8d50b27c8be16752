#include "report/plot/plot.h"
#include "support/support.h"

static void assert_quoted(const char *text, const char *expected) {
    Script script = {0};
    script_add(&script, "%s", text);
    assert_string_equal(text_string(&script.private_text), expected);
    text_free(&script.private_text);
}

static void text_stays_one_string_on_one_line(void **state) {
    assert_quoted("x\n!:", "\"x\\134n!:\"");
    assert_quoted("`a` @b \"c", "\"\\140a\\140 \\100b \\042c\"");
}

/* gnuplot 5 reads up to four digits of an escape that starts with 0, and gnuplot 6 three. */
static void an_escape_has_three_digits_and_no_digit_after_it(void **state) {
    assert_quoted("random's", "\"random\\047s\"");
    assert_quoted("A'7", "\"A\\047\".\"7\"");
}

static void numbers_are_written_as_by_printf(void **state) {
    Script script = {0};
    script_add(&script, "%c %d %zu.5 %.0f %.1f %.12g #%06X %%.%df", 'x', -3, (size_t)1 << 40, 440.0,
               8.0, 1 / 3.0, 0xABCU, 1);
    assert_string_equal(text_string(&script.private_text),
                        "x -3 1099511627776.5 440 8.0 0.333333333333 #000ABC %.1f");
    text_free(&script.private_text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_stays_one_string_on_one_line),
        cmocka_unit_test(an_escape_has_three_digits_and_no_digit_after_it),
        cmocka_unit_test(numbers_are_written_as_by_printf),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
