#include "base/output.h"
#include "base/str.h"
#include "bench/runner/run_play.h"
#include "process/cores.h"
#include "support/support.h"

#include <ftw.h>

static Block *block_of(Range range) {
    Block *block = block_new(range.first, range.count);
    for (uint64_t i = 0; i < range.count; i++) {
        *block_next_game(block) =
            (PlayedGame){.result = {.hash = range.first + i, .forfeiter = ROLE_NONE}};
        block_add_game(block, NULL);
    }
    return block;
}

static void results_come_back_in_index_order(void **unused) {
    Schedule *schedule = schedule_new(10, 1000, 2, false);
    schedule_count_workers(schedule, 1);
    const Range ranges[] = {schedule_claim(schedule, 3, true), schedule_claim(schedule, 4, true)};
    Block *blocks = NULL;
    schedule_hand_in(schedule, block_of(ranges[1]));
    assert_true(schedule_collect(schedule, 0, &blocks));
    assert_null(blocks);
    schedule_hand_in(schedule, block_of(ranges[0]));
    schedule_count_workers(schedule, -1);
    assert_true(schedule_collect(schedule, 0, &blocks));
    assert_int_equal(blocks->first, 10);
    assert_int_equal(blocks->next->first, 13);
    block_free(blocks);
    assert_false(schedule_collect(schedule, 0, &blocks));
    schedule_free(schedule);
}

static void a_stuck_game_bounds_the_window(void **unused) {
    Schedule *schedule = schedule_new(0, 1000000000, 2, false);
    const Range stuck = schedule_claim(schedule, 1, true);
    uint64_t end = 0;
    for (Range range; end < 1000000 && !(range = schedule_claim(schedule, 5000, false)).is_deferred;
         end = range.first)
        schedule_hand_in(schedule, block_of(range));
    assert_in_range(end, 1000, 999999);
    Block *blocks = NULL;
    schedule_hand_in(schedule, block_of(stuck));
    schedule_collect(schedule, 0, &blocks);
    assert_false(schedule_claim(schedule, 5000, false).is_deferred);
    block_free(blocks);
    schedule_free(schedule);
}

static void the_last_games_are_shared_one_by_one(void **unused) {
    Schedule *schedule = schedule_new(0, 3, 2, false);
    for (int i = 0; i < 4; i++)
        assert_int_equal(schedule_claim(schedule, 100, true).count, i < 3);
    schedule_free(schedule);
}

static void an_internal_fault_stops_the_run_and_says_how_to_reproduce_it(void **unused) {
    Plan plan = plan_new();
    plan.game = str_copy("chopsticks");
    plan.players[ROLE_A].spec = str_copy("random");
    plan.players[ROLE_B].spec = str_copy("greedy");
    Error error;
    assert_true(plan_set(&plan, "seed", "7", &error));
    const Runner runner = {0};
    assert_true(match_settle(&runner, &plan, NULL, &error));
    Run *run = run_new(&plan);
    Block *block = block_of((Range){.count = 5});
    block_break_off(block, ROLE_B, &(Violation){CAUSE_INTERNAL, "a dead hand", "here", "ll"});
    Distinct distinct = distinct_new();
    run->status = RUN_RUNNING;
    run_add_block(run, block, &distinct, &error);
    assert_int_equal(run->status, RUN_FAILED);
    assert_int_equal(run->tally.games, 5);
    assert_int_equal(error.kind, ERROR_SYSTEM);
    assert_contains(error.message,
                    "game 5, with \"greedy\" to move: a dead hand; position \"here\"");
    assert_contains(error.message, "arena --game chopsticks --a random --b greedy --n 6 --seed 7");
    block_free(block);
    distinct_free(&distinct);
    run_free(run);
    plan_free(&plan);
}

static void put_file(const char *root, const char *name, const char *text) {
    char *path = file_path_in(root, name);
    assert_true(output_write(path, &output_own, text, strlen(text), &(Error){0}));
    free(path);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    return remove(path);
}

static void a_containers_quota_limits_the_cores(void **unused) {
    char root[] = "/tmp/arena-cgroup-XXXXXX";
    assert_non_null(mkdtemp(root));
    put_file(root, "pod/cpu.max", "250000 100000\n");
    put_file(root, "pod/job/cpu.max", "max 100000\n");
    put_file(root, "cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    put_file(root, "cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    assert_int_equal(cores_in_quota(root, "0::/pod/job\n"), 3);
    assert_int_equal(cores_in_quota(root, "5:memory:/x\n4:cpu,cpuacct:/docker/x\n"), 1);
    assert_int_equal(cores_in_quota(root, "0::/\n"), 0);
    nftw(root, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_come_back_in_index_order),
        cmocka_unit_test(a_stuck_game_bounds_the_window),
        cmocka_unit_test(the_last_games_are_shared_one_by_one),
        cmocka_unit_test(an_internal_fault_stops_the_run_and_says_how_to_reproduce_it),
        cmocka_unit_test(a_containers_quota_limits_the_cores),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
