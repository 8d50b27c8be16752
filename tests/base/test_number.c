#include "base/exact_math.h"
#include "base/number.h"
#include "support/support.h"

#include <math.h>

static void whole_numbers_read_as_people_write_them(void **unused) {
    const char *const spellings[] = {"10000",  "10,000", "10_000", "10 000", "10k",   "10K",
                                     " 10 k ", "1e4",    "0.01M",  "+10000", "010000"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        int64_t value = 0;
        assert_true(number_parse_integer(spellings[i], 0, 1000000, &value, &(Error){0}));
        assert_int_equal(value, 10000);
    }
}

static void doubtful_whole_numbers_are_refused(void **unused) {
    const char *const texts[] = {"",   "ten",  "10.000", "1,0", "0,500",   "10,00",   "1e99",
                                 "-1", "0x10", "nan",    "inf", "1.2345k", "10 000x", "1e2k"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Error error = {0};
        assert_false(number_parse_integer(texts[i], 0, 1000000, &(int64_t){0}, &error));
        assert_int_equal(error.kind, ERROR_INPUT);
    }
}

static void a_percentage_is_exactly_its_fraction(void **unused) {
    double value = 0;
    Error error;
    assert_true(number_parse_real("55 %", 0, 1, &value, &error));
    assert_true(value == 0.55);
    assert_false(number_parse_real("0,55", 0, 1, &value, &error));
    assert_contains(error.message, "decimal point");
    assert_false(number_parse_real("55", 0, 1, &value, &error));
    assert_true(number_parse_seconds("200ms", 0, 100, &value, &error));
    assert_true(value == 0.2);
    assert_true(number_parse_seconds("1.5m", 0, 100, &value, &error));
    assert_true(value == 90);
}

static void numbers_print_for_people(void **unused) {
    assert_string_equal(number_count(999).text, "999");
    assert_string_equal(number_count(1234567).text, "1,234,567");
    assert_string_equal(number_duration(85e-9).text, "85 ns");
    assert_string_equal(number_duration(0.00099996).text, "1 ms");
    assert_string_equal(number_duration(200).text, "3m 20s");
    assert_string_equal(number_exact(0.1).text, "0.1");
}

static void log_and_exp_agree_with_the_c_library(void **unused) {
    Rng rng = rng_seeded(1);
    for (int i = 0; i < 20000; i++) {
        const double power = (rng_unit(&rng) - 0.5) * (i % 2 ? 1400 : 2);
        const double value = exp(power);
        assert_near(exact_exp(power), value, 1e-15 * value);
        assert_near(exact_log(value), log(value), 1e-15 * fabs(log(value)));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_numbers_read_as_people_write_them),
        cmocka_unit_test(doubtful_whole_numbers_are_refused),
        cmocka_unit_test(a_percentage_is_exactly_its_fraction),
        cmocka_unit_test(numbers_print_for_people),
        cmocka_unit_test(log_and_exp_agree_with_the_c_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
