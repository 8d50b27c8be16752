#include "base/clock.h"
#include "cli/console.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

static void a_log_gets_one_plain_line_a_minute(void **state) {
    Run *run = memory_new(1, sizeof *run);
    run->plan.games = 10;
    static const Args args;
    Console console = {&args, clock_seconds(), "2/5 "};
    const Event event = {EVENT_PROGRESS, .run = run};
    char log[256] = "";
    FILE *const usual = stderr;
    stderr = fmemopen(log, sizeof log, "w");
    console_hear(&console, &event);
    console.shown_at -= 61;
    console_hear(&console, &event);
    console_hear(&console, &event);
    fclose(stderr);
    stderr = usual;
    free(run);
    assert_string_equal(log, "2/5 [--------------------]  0%  0 games\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_log_gets_one_plain_line_a_minute)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
