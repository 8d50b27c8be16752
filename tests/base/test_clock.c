#include "base/clock.h"
#include "support/support.h"

static void a_suspension_is_not_counted(void **state) {
    Stopwatch watch = {.seconds = 2, .read_at = clock_seconds() - 63};
    assert_true(stopwatch_read(&watch) == 2);
    while (stopwatch_read(&watch) < 2.01)
        clock_sleep(0.001);
    assert_true(watch.seconds < 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_suspension_is_not_counted)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
