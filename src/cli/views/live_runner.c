#include "cli/views/live_runner.h"

#include "base/clock.h"
#include "bench/store/suites.h"
#include "bench/suite/suite_play.h"
#include "cli/print.h"
#include "cli/views/summary.h"

bool live_runner_open(LiveRunner *live, const Args *args, StoreMode mode, Error *error) {
    *live = (LiveRunner){.runner = {.spawner = args->spawner,
                                    .loader = args->loader,
                                    .cluster = args->cluster,
                                    .on_warning = progress_warn,
                                    .context = &live->progress}};
    Runner *runner = &live->runner;
    if (!runner_flags_threads(args, &runner->threads, error))
        return false;
    if (!args_has(args, "quiet"))
        runner->on_progress = print_is_terminal(stderr) ? progress_show : progress_log;
    runner->on_count = args_has(args, "quiet") ? NULL : progress_count;
    live->progress.logged_at = clock_seconds();
    runner->origin = origin_current();
    runner->store = args_open_store(args, mode, error);
    interrupt_catch();
    return runner->store != NULL;
}

void live_runner_close(LiveRunner *live) {
    progress_clear(&live->progress);
    store_close(live->runner.store);
    live->runner.store = NULL;
}

/* What the database holds is shown, which after a failure to write is less than was played. */
static void print_stored_run(const LiveRunner *live, const Args *args, int64_t id) {
    Store *store = live->runner.store;
    Run *run = store_load_run(store, id, &(Error){0});
    if (run && run->tally.games > 0 && args_has(args, "json"))
        print_json(summary_json(store, run));
    else if (run && run->tally.games > 0)
        summary_print(store, run, args_database(args));
    run_free(run);
}

Status live_runner_finish(LiveRunner *live, const Args *args, Run *run, Error *error) {
    const uint64_t games_before = run->tally.games;
    const bool done = run_play(&live->runner, run, error);
    progress_clear(&live->progress);
    if (done || run->tally.games > games_before)
        print_stored_run(live, args, run->id);
    return done ? status_of_verdict(run->test.verdict) : status_of(error);
}

bool live_runner_may_resume(const LiveRunner *live, const Args *args, Suite *suite, Run *run,
                            Error *error) {
    Store *store = live->runner.store;
    Resumption resumption = {
        .loader = args->loader, .builder = args->builder, .trusts = args_has(args, "trust")};
    const bool ok = suite ? suite_check_resume(store, suite, &resumption, error)
                          : resume_check(store, run, &resumption, error);
    for (const char *at = text_string(&resumption.doubts); ok && *at; at = strchr(at, '\n') + 1)
        print_warning("%.*s", (int)strcspn(at, "\n"), at);
    resumption_free(&resumption);
    return ok;
}

Suite *live_runner_take_suite(const LiveRunner *live, const Args *args, int64_t id, Error *error) {
    Store *store = live->runner.store;
    Suite *suite =
        store_claim_suite(store, id, error) ? store_load_entries(store, id, error) : NULL;
    if (!suite || live_runner_may_resume(live, args, suite, NULL, error))
        return suite;
    suite_free(suite);
    return NULL;
}
