/* A suite that a failing disk stops is resumed to the very games that it would have played. */
#include "bench/store/suites.h"
#include "bench/suite/planner.h"
#include "bench/suite/suite_play.h"
#include "support/faulty_disk.h"
#include "support/scratch.h"
#include "support/support.h"

static const char outcome[] =
    "SELECT name, round, rounds_left, seed, status, games, distinct_games, digest"
    "  FROM suite_runs JOIN runs ON runs.id = run_id ORDER BY position;"
    "SELECT * FROM games; SELECT count(*) FROM suites; SELECT count(*) FROM runs";

/* As arena resume if the suite has been stored, and else as arena run. */
static bool run_suite(const Runner *runner, Error *error) {
    AUTO(SuiteFile) file = {0};
    int64_t id = 0;
    if (!suite_file_read(scratch_path("suite.ini"), &file, error) ||
        !store_find_suite(runner->store, 0, 0, NULL, &id, error))
        return false;
    AUTO(Suite) *suite =
        id ? suite_take_up(runner, id, error) : suite_plan(runner, &file, NULL, error);
    return suite && suite_play(runner, suite, error);
}

static bool play_or_resume(Store *store, Error *error) {
    AUTO(Runner) runner = {.store = store, .threads = 1};
    const bool ok = runner_open(&runner, false, error) && run_suite(&runner, error);
    runner.store = NULL; /* which is the caller's */
    return ok;
}

#define SETTINGS "game = tic-tac-toe\nn = 6\nseed = 1\n"
#define TOTALS                                                                                     \
    "SELECT status, count(*), sum(games) FROM runs GROUP BY 1; SELECT count(*) FROM games"

static void a_round_robin_is_resumed(void **unused) {
    scratch_write("suite.ini",
                  SETTINGS "[round-robin]\nplayers = random greedy greedy:noise=0.5\n");
    assert_rows(assert_survives_faults(&(Scenario){NULL, play_or_resume, outcome, .stride = 37}),
                TOTALS, "done|3|18\n18\n");
}

/* In three rounds, four players all meet. */
static void a_swiss_is_resumed_to_the_same_pairings(void **unused) {
    scratch_write("suite.ini",
                  SETTINGS "[swiss]\nrounds = 3\n"
                           "players = random greedy greedy:noise=0.3 greedy:noise=0.6\n");
    assert_rows(assert_survives_faults(&(Scenario){NULL, play_or_resume, outcome, .stride = 47}),
                TOTALS, "done|6|36\n36\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_round_robin_is_resumed),
        cmocka_unit_test(a_swiss_is_resumed_to_the_same_pairings),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
