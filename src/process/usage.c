#include "process/usage.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LINE_SIZE = 128 };

/* The next entry that is a number, or 0 at the end. */
static pid_t next_id(DIR *folder) {
    pid_t id = 0;
    for (const struct dirent *entry = NULL; id <= 0 && (entry = readdir(folder));)
        id = (pid_t)strtol(entry->d_name, NULL, 10);
    return id;
}

static bool read_start(pid_t process, pid_t thread, const char *name, char line[LINE_SIZE]) {
    snprintf(line, LINE_SIZE, "/proc/%ld/task/%ld/%s", (long)process, (long)thread, name);
    const int file = open(line, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const ssize_t got = read(file, line, LINE_SIZE - 1);
    close(file);
    line[got > 0 ? got : 0] = '\0';
    return got > 0;
}

/* The state is read first, so that the times of a thread that is found asleep are complete. */
static void add_thread(Usage *usage, pid_t process, pid_t thread) {
    char status[LINE_SIZE]; /* "id (name) state ..." */
    char times[LINE_SIZE];  /* "ran waited ...", in nanoseconds */
    if (!read_start(process, thread, "stat", status) ||
        !read_start(process, thread, "schedstat", times))
        return;
    const char *name_end = strrchr(status, ')');
    char *rest = NULL;
    usage->ran += strtod(times, &rest) * 1e-9;
    usage->waited += strtod(rest, NULL) * 1e-9;
    usage->runnable |= name_end && strncmp(name_end, ") R", 3) == 0;
    usage->known = true;
}

static void add_process(Usage *usage, pid_t process) {
    char path[LINE_SIZE];
    snprintf(path, sizeof path, "/proc/%ld/task", (long)process);
    DIR *threads = opendir(path);
    if (!threads)
        return;
    for (pid_t thread = 0; (thread = next_id(threads)) > 0;)
        add_thread(usage, process, thread);
    closedir(threads);
}

Usage usage_of_group(pid_t group) {
    Usage usage = {0};
    DIR *processes = group > 0 ? opendir("/proc") : NULL;
    if (!processes)
        return usage;
    for (pid_t process = 0; (process = next_id(processes)) > 0;)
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
