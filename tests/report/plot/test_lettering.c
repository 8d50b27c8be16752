#include "base/rng.h"
#include "base/utf8.h"
#include "report/plot/plot.h"
#include "support/support.h"

static void lines_break_between_words(void **state) {
    const Lettering fitted = lettering_fit("cmd:python3 submissions/ada/bot.py", 12, 120, 2);
    assert_int_equal(fitted.count, 2);
    assert_string_equal(fitted.lines[0], "cmd:python3 ");
}

static void a_long_name_keeps_both_ends(void **state) {
    const Lettering fitted = lettering_fit("0123456789012345678901234567890123456789", 10, 60, 1);
    assert_string_equal(fitted.lines[0], "01234…789");
}

static void any_text_fits_and_is_whole_unless_it_says_so(void **state) {
    static const char *const pieces[] = {"i", "W", " ", "/", "é", "日", "\n", "\xff", "🎲"};
    Rng rng = rng_seeded(1);
    for (int i = 0; i < 3000; i++) {
        Text name = {0};
        Text printable = {0};
        Text joined = {0};
        for (uint32_t left = rng_below(&rng, i % 2 ? 40 : 600); left > 0; left--)
            text_add(&name, pieces[rng_below(&rng, COUNT_OF(pieces))]);
        const double width = 60 + rng_below(&rng, 1500);
        const size_t lines = 1 + rng_below(&rng, LETTERING_LINES_MAX);
        const Lettering fitted = lettering_fit(text_string(&name), 12, width, lines);
        assert_true(fitted.count <= lines && fitted.width <= width + 1);
        for (size_t line = 0; line < fitted.count; line++) {
            assert_true(utf8_is_valid(fitted.lines[line]));
            text_add(&joined, fitted.lines[line]);
        }
        utf8_add_printable(&printable, text_string(&name));
        if (!strstr(text_string(&joined), "…"))
            assert_string_equal(text_string(&joined), text_string(&printable));
        text_free(&name);
        text_free(&printable);
        text_free(&joined);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_break_between_words),
        cmocka_unit_test(a_long_name_keeps_both_ends),
        cmocka_unit_test(any_text_fits_and_is_whole_unless_it_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
