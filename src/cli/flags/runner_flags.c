#include "cli/flags/runner_flags.h"

#include "base/clock.h"
#include "bench/runner/cluster.h"
#include "bench/runner/threads.h"
#include "bench/runner/workers.h"
#include "cli/output.h"
#include "cli/views/summary.h"
#include "process/cores.h"

const Flag runner_flags[] = {
    {"threads", "N", "game workers (default: one for each available core)"},
    FLAG_DB,
    FLAG_JSON,
    FLAG_QUIET,
    {0},
};

static bool read_threads(const Args *args, int *threads, Error *error) {
    int64_t count = cores_available();
    const bool ok = args_integer(args, "threads", 1, THREADS_MAX, &count, error);
    *threads = (int)count;
    return ok;
}

static int secure_threads(int wanted) {
    memory_keep_spare();
    const int threads = threads_secure(wanted);
    if (threads < wanted)
        output_warning("using %d thread%s, not %d: the limits on processes, memory or OpenMP "
                       "(ulimit -u, ulimit -v, OMP_THREAD_LIMIT) leave no room for more",
                       threads, threads == 1 ? "" : "s", wanted);
    return threads;
}

bool runner_flags_threads(const Args *args, int *threads, Error *error) {
    if (!read_threads(args, threads, error))
        return false;
    *threads = secure_threads(*threads);
    return true;
}

bool runner_flags_open(CommandRunner *playing, const Args *args, StoreMode mode, Error *error) {
    *playing = (CommandRunner){.runner = {.spawner = args->spawner,
                                          .cluster = args->cluster,
                                          .on_warning = progress_warn,
                                          .context = &playing->progress}};
    Runner *runner = &playing->runner;
    if (!runner_flags_threads(args, &runner->threads, error))
        return false;
    if (!args_has(args, "quiet"))
        runner->on_progress = output_is_terminal(stderr) ? progress_show : progress_log;
    playing->progress.logged_at = clock_seconds();
    runner->origin = origin_current();
    runner->store = store_open(args_database(args), mode, error);
    interrupt_catch();
    return runner->store != NULL;
}

void runner_flags_close(CommandRunner *playing) {
    progress_clear(&playing->progress);
    store_close(playing->runner.store);
    playing->runner.store = NULL;
}

bool runner_flags_read_settings(const Args *args, MatchSpec *spec, Error *error) {
    if (args_has(args, "sprt") && args_has(args, "sprt-points"))
        return FAIL_INPUT(error, "a match has one test: --sprt or --sprt-points");
    const char *key = NULL;
    for (size_t i = 0; (key = spec_setting_name(i)); i++)
        if (args_has(args, key) && !spec_set(spec, key, args_text(args, key), error))
            return FAIL_WITHIN(error, "--%s: ", key);
    return true;
}

static Status status_of_verdict(Verdict verdict) {
    if (verdict == VERDICT_FAIL)
        return STATUS_FAILED;
    return verdict == VERDICT_UNDECIDED ? STATUS_UNDECIDED : STATUS_DONE;
}

/* What the database holds is shown, which after a failure to write is less than was played. */
static void print_stored_run(const CommandRunner *playing, const Args *args, int64_t id) {
    Store *store = playing->runner.store;
    Error ignored;
    Run *run = store_load_run(store, id, &ignored);
    ForfeitSummary *forfeits = memory_new(1, sizeof *forfeits);
    if (run && run->tally.games > 0) {
        store_summarise_forfeits(store, id, forfeits, &ignored);
        if (args_has(args, "json"))
            output_json(summary_json(run, forfeits));
        else
            summary_print(run, forfeits, args_database(args));
    }
    free(forfeits);
    run_free(run);
}

Status runner_flags_finish_run(CommandRunner *playing, const Args *args, Run *run, Error *error) {
    const uint64_t games_before = run->tally.games;
    const bool done = runner_play(&playing->runner, run, error);
    progress_clear(&playing->progress);
    if (done || run->tally.games > games_before)
        print_stored_run(playing, args, run->id);
    return done ? status_of_verdict(run->test.verdict) : status_of(error);
}

Status runner_flags_spread(Args *args, Error *error) {
    int threads = 0;
    if (!read_threads(args, &threads, error) || !cluster_join(&args->cluster, error))
        return status_of(error);
    Status status = STATUS_DONE;
    if (!args->cluster || cluster_is_head(args->cluster)) {
        status = args->command->run(args, error);
    } else {
        interrupt_catch();
        cluster_serve(args->cluster, args->spawner, secure_threads(threads));
    }
    fflush(stdout);
    cluster_leave(args->cluster);
    return status;
}
