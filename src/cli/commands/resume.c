#include "bench/runner/resume.h"
#include "bench/store/entries.h"
#include "bench/suite/play.h"
#include "cli/output.h"
#include "cli/views/gate_view.h"
#include "cli/views/suite_view.h"

#include <inttypes.h>

/* The operand, or else the newest unfinished run that no other process is playing. */
static bool choose_run(Store *store, const Args *args, int64_t *id, Error *error) {
    if (args->operand_count > 0)
        return args_operand_integer(args, 0, "RUN", 1, id, error);
    RunIds unfinished;
    if (!store_find_runs(store, &(RunFilter){.unfinished = true}, &unfinished, error))
        return false;
    *id = unfinished.count ? unfinished.ids[unfinished.count - 1] : 0;
    for (size_t i = 0; i < unfinished.count; i++)
        *id = store_run_is_live(store, unfinished.ids[i]) ? *id : unfinished.ids[i];
    free(unfinished.ids);
    return *id ||
           FAIL_INPUT(error, "nothing to resume: every run in %s is done", args_database(args));
}

/* Whether to go on with the suite, or if that is NULL with the run. */
static bool may_resume(const Runner *runner, const Args *args, Suite *suite, Run *run,
                       Error *error) {
    Store *store = runner->store;
    Resumption resumption = {.loader = runner->loader, .builder = args->builder};
    const bool ok = suite ? suite_check_resume(store, suite, &resumption, error)
                          : resume_check(store, run, &resumption, error);
    for (const char *at = text_string(&resumption.doubts); ok && *at; at = strchr(at, '\n') + 1)
        output_warning("%.*s", (int)strcspn(at, "\n"), at);
    resumption_free(&resumption);
    return ok;
}

static Status resume_suite(LiveRunner *live, const Args *args, int64_t id, Error *error) {
    Store *store = live->runner.store;
    store_warn_with(store, output_warning);
    Suite *suite =
        store_claim_suite(store, id, error) ? store_load_entries(store, id, error) : NULL;
    const Status status = suite && may_resume(&live->runner, args, suite, NULL, error)
                              ? suite_view_finish(live, args, suite, error)
                              : status_of(error);
    suite_free(suite);
    return status;
}

static Status resume_stored(LiveRunner *live, const Args *args, Run *run, Error *error) {
    if (run->suite_id)
        return resume_suite(live, args, run->suite_id, error);
    if (run_is_over(run))
        error_set(error, ERROR_INPUT, "nothing to resume: run %" PRId64 " is done", run->id);
    else if (may_resume(&live->runner, args, NULL, run, error))
        return live_runner_finish(live, args, run, error);
    return status_of(error);
}

static Status resume_run(const Args *args, Error *error) {
    LiveRunner live = {0};
    int64_t id = 0;
    Run *run = gate_view_check_files(args, error) &&
                       live_runner_open(&live, args, STORE_UPDATE, error) &&
                       choose_run(live.runner.store, args, &id, error)
                   ? store_load_run(live.runner.store, id, error)
                   : NULL;
    const Status status = run ? resume_stored(&live, args, run, error) : status_of(error);
    run_free(run);
    live_runner_close(&live);
    return status;
}

const Command resume_command = {
    .name = "resume",
    .operands = "[RUN]",
    .most_operands = 1,
    .summary = "finish a match or a suite that was interrupted or killed",
    .example = "arena resume",
    .flags = {gate_view_flags, runner_flags},
    .seats_players = true,
    .spreads = true,
    .run = resume_run,
};
