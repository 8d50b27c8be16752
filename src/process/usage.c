#include "process/usage.h"

#include "process/proc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* The state is read first, so that the times of a thread that is found asleep are complete. */
static void add_thread(Usage *usage, pid_t process, pid_t thread) {
    char status[PROC_TEXT_SIZE]; /* "id (name) state ..." */
    char times[PROC_TEXT_SIZE];  /* "ran waited ...", in nanoseconds */
    if (!proc_read(status, "/proc/%d/task/%d/stat", process, thread) ||
        !proc_read(times, "/proc/%d/task/%d/schedstat", process, thread))
        return;
    const char *name_end = strrchr(status, ')');
    char *rest = NULL;
    usage->ran += strtod(times, &rest) * 1e-9;
    usage->waited += strtod(rest, NULL) * 1e-9;
    usage->runnable |= name_end && strncmp(name_end, ") R", 3) == 0;
    usage->known = true;
}

static void add_process(Usage *usage, pid_t process) {
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/task", process);
    DIR *threads = opendir(path);
    if (!threads)
        return;
    for (pid_t thread = 0; (thread = proc_next_id(threads)) > 0;)
        add_thread(usage, process, thread);
    closedir(threads);
}

Usage usage_of_group(pid_t group) {
    Usage usage = {0};
    DIR *processes = group > 0 ? opendir("/proc") : NULL;
    if (!processes)
        return usage;
    for (pid_t process = 0; (process = proc_next_id(processes)) > 0;)
        if (getpgid(process) == group)
            add_process(&usage, process);
    closedir(processes);
    return usage;
}

/* The kernel's file lags behind a thread that is running, and its clock does not. */
Usage usage_of_this_thread(void) {
    Usage usage = {0};
    add_thread(&usage, getpid(), gettid());
    struct timespec ran = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &ran);
    usage.ran = (double)ran.tv_sec + (double)ran.tv_nsec * 1e-9;
    return usage;
}
