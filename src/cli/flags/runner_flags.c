#include "cli/flags/runner_flags.h"

#include "bench/runner/cluster.h"
#include "bench/runner/runner.h"
#include "cli/command.h"
#include "cli/print.h"
#include "process/cores.h"

const Flag runner_flags[] = {
    {"threads", "N", "game workers (default: one for each available core)"},
    FLAG_DB,
    FLAG_LOG,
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
        print_warning("using %d thread%s, not %d: the limits on processes, memory or OpenMP "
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

Status runner_flags_spread(Args *args, Error *error) {
    int threads = 0;
    if (!read_threads(args, &threads, error) || !cluster_join(&args->cluster, error))
        return status_of(error);
    Status status = STATUS_DONE;
    if (!args->cluster || cluster_is_head(args->cluster)) {
        status = args->command->run(args, error);
    } else {
        interrupt_catch();
        cluster_serve(args->cluster, args->spawner, args->loader, secure_threads(threads));
    }
    fflush(stdout);
    cluster_leave(args->cluster);
    return status;
}
