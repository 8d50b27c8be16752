#include "base/clock.h"
#include "cli/views/progress.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

static void a_log_gets_one_plain_line_a_minute(void **state) {
    Run *run = memory_new(1, sizeof *run);
    run->plan.games = 10;
    Progress progress = {.title = "2/5 ", .logged_at = clock_seconds()};
    char log[256] = "";
    FILE *const usual = stderr;
    stderr = fmemopen(log, sizeof log, "w");
    progress_log(&progress, run);
    progress.logged_at -= 61;
    progress_log(&progress, run);
    progress_log(&progress, run);
    fclose(stderr);
    stderr = usual;
    free(run);
    assert_string_equal(log, "2/5 [--------------------]  0%  0 games\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_log_gets_one_plain_line_a_minute)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
