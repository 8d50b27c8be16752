/* Each kind of write, on a disk that fails. The tests of one run follow on from one another. */
#include "bench/runner/match.h"
#include "bench/store/upkeep.h"
#include "support/faulty_disk.h"
#include "support/scratch.h"
#include "support/support.h"

#define RELEASE_1 "tests/release/fixtures/1.0.0/release.db"
#define RELEASE_2 "tests/release/fixtures/2.0.0/release.db"

enum { GAMES = 300, FIRST_BATCH = 200, FORFEITED_GAME = 7 };

/* A wins every third game and loses the others, one of them by a forfeit. */
static GameResult result_of(uint64_t game) {
    return (GameResult){.points = game % 3 ? -1 : 1,
                        .moves = 5,
                        .hash = game + 1,
                        .forfeiter = game == FORFEITED_GAME ? ROLE_A : ROLE_NONE,
                        .ending = game == FORFEITED_GAME ? ENDING_FORFEIT : ENDING_RULES};
}

/* The same to the last byte each time. */
static Run *new_run(void) {
    AUTO(Plan) plan = plan_new();
    plan.game = str_copy("tic-tac-toe");
    plan.players[ROLE_A].spec = str_copy("random");
    plan.players[ROLE_B].spec = str_copy("greedy");
    plan.games = GAMES;
    PLAN_GIVE(&plan, seed, 1);
    assert_true(match_settle(&(Runner){0}, &plan, NULL, &(Error){0}));
    Run *run = run_new(&plan);
    str_fit(run->uuid, sizeof run->uuid, "00000000-0000-4000-8000-000000000001");
    run->status = RUN_RUNNING;
    return run;
}

static bool begin_run(Store *store, Error *error) {
    AUTO(Run) *run = new_run();
    const bool ok = store_begin_run(store, run, NULL, error);
    assert_true(ok == (run->id != 0));
    return ok;
}

/* Takes up run 1, as a resume does, and stores its games up to `end`. */
static bool store_games(Store *store, uint64_t end, Error *error) {
    AUTO(Run) *run = store_load_run(store, 1, error);
    Distinct distinct = distinct_new();
    bool ok = run && store_begin_run(store, run, &distinct, error);
    if (ok) {
        Block *block = block_new(run->tally.games, GAMES);
        while (run->tally.games < end) {
            const GameResult result = result_of(run->tally.games);
            *block_next_game(block) = (PlayedGame){.result = result};
            block_add_game(block, &(Violation){CAUSE_ILLEGAL_MOVE, "it is taken"});
            run_add_game(run, &result, 0);
            distinct_add(&distinct, result.hash);
        }
        run->distinct_games = distinct_count(&distinct);
        run->status = end == GAMES ? RUN_DONE : RUN_RUNNING;
        ok = store_commit(store, run, &(Batch){block, .distinct = &distinct}, error);
        block_free(block);
    }
    distinct_free(&distinct);
    return ok;
}

static bool store_first_batch(Store *store, Error *error) {
    return store_games(store, FIRST_BATCH, error);
}

static bool finish_run(Store *store, Error *error) {
    return store_games(store, GAMES, error);
}

static bool delete_run(Store *store, Error *error) {
    json_auto_t *deletion =
        store_delete(store, &(Ranges){&(IdRange){1, 1}, 1}, &(Ranges){0}, false, error);
    return deletion != NULL;
}

/* Goes on from one database in the scratch folder, or from none, and keeps the result. */
static const char *step(const char *from, bool (*work)(Store *, Error *), const char *to) {
    const Scenario scenario = {from ? scratch_path(from) : NULL, work, .stride = 7};
    return copy_database(assert_survives_faults(&scenario), to);
}

#define COUNTS                                                                                     \
    "SELECT (SELECT count(*) FROM runs), (SELECT count(*) FROM games),"                            \
    "  (SELECT count(*) FROM forfeits), (SELECT count(*) FROM checkpoints);"
#define TOTALS "SELECT status, games, wins, losses, forfeits_a, distinct_games FROM runs"

static void creating_a_database_and_beginning_a_run(void **unused) {
    assert_rows(step(NULL, begin_run, "begun.db"), COUNTS TOTALS, "1|0|0|0\nrunning|0|0|0|0|0\n");
}

static void storing_a_batch(void **unused) {
    assert_rows(step("begun.db", store_first_batch, "part.db"), COUNTS TOTALS,
                "1|200|1|1\nrunning|200|67|133|1|200\n");
}

static void resuming_and_finishing(void **unused) {
    assert_rows(step("part.db", finish_run, "done.db"), COUNTS TOTALS,
                "1|300|1|0\ndone|300|100|200|1|300\n");
}

static void deleting_a_run(void **unused) {
    assert_rows(step("part.db", delete_run, "deleted.db"), COUNTS TOTALS, "0|0|0|0\n");
}

static bool merge(Store *store, const char *source, Error *error) {
    AUTO_FREE char *path = str_copy(copy_database(source, "source.db"));
    return store_merge(store, &path, 1, &(MergeCounts){0}, error);
}

static bool merge_the_finished_run(Store *store, Error *error) {
    return merge(store, scratch_path("done.db"), error);
}

static void merging_a_run_that_has_come_further(void **unused) {
    assert_rows(step("part.db", merge_the_finished_run, "merged.db"), COUNTS TOTALS,
                "1|300|1|0\ndone|300|100|200|1|300\n");
}

static bool merge_release_1(Store *store, Error *error) {
    return merge(store, RELEASE_1, error);
}

/* Release 1's file has 12 runs and 1,263 games, and release 2's has 20 and 391. */
#define SIZES "PRAGMA user_version; SELECT count(*) FROM runs; SELECT count(*) FROM games"

static void merging_a_database_of_version_1(void **unused) {
    const Scenario scenario = {scratch_path("done.db"), merge_release_1, .stride = 71};
    assert_rows(assert_survives_faults(&scenario), SIZES, "3\n13\n1563\n");
}

static void migrating_from_version_1(void **unused) {
    assert_rows(assert_survives_faults(&(Scenario){RELEASE_1, begin_run, .stride = 29}), SIZES,
                "3\n13\n1263\n");
}

static void migrating_from_version_2(void **unused) {
    assert_rows(assert_survives_faults(&(Scenario){RELEASE_2, begin_run, .stride = 13}), SIZES,
                "3\n21\n391\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(creating_a_database_and_beginning_a_run),
        cmocka_unit_test(storing_a_batch),
        cmocka_unit_test(resuming_and_finishing),
        cmocka_unit_test(deleting_a_run),
        cmocka_unit_test(merging_a_run_that_has_come_further),
        cmocka_unit_test(merging_a_database_of_version_1),
        cmocka_unit_test(migrating_from_version_1),
        cmocka_unit_test(migrating_from_version_2),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
