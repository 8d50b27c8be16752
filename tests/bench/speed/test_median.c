#include "bench/speed/benchmark.h"
#include "support/support.h"

#include <math.h>

/* The ranks are those of the usual table of the sign test, at 5% on two sides. */
static void the_interval_has_the_ranks_of_the_sign_test(void **unused) {
    static const size_t ranks[][3] = {{6, 1, 6},   {8, 1, 8},    {9, 2, 8},     {16, 4, 13},
                                      {20, 6, 15}, {50, 18, 33}, {100, 40, 61}, {1000, 469, 532}};
    for (size_t i = 0; i < COUNT_OF(ranks); i++) {
        double values[BENCHMARK_ROUNDS_MAX * BENCHMARK_RETRY_FACTOR];
        const size_t count = ranks[i][0];
        for (size_t at = 0; at < count; at++)
            values[at] = (double)(count - at);
        const Estimate estimate = median_estimate(values, count);
        assert_near(estimate.value, (double)(count + 1) / 2, 0);
        assert_near(estimate.low, (double)ranks[i][1], 0);
        assert_near(estimate.high, (double)ranks[i][2], 0);
    }
}

static void five_values_give_no_interval(void **unused) {
    const Estimate estimate = median_estimate((double[]){3, 1, 100, 2, 4}, 5);
    assert_near(estimate.value, 3, 0);
    assert_true(isnan(estimate.low) && isnan(estimate.high));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_interval_has_the_ranks_of_the_sign_test),
        cmocka_unit_test(five_values_give_no_interval),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
