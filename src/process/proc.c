#include "process/proc.h"

#include "base/str.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

char *proc_read(const char *path_format, ...) {
    char buffer[PATH_MAX];
    va_list arguments;
    va_start(arguments, path_format);
    vsnprintf(buffer, sizeof buffer, path_format, arguments);
    va_end(arguments);
    AUTO_CLOSE const int file = open(buffer, O_RDONLY | O_CLOEXEC);
    Text text = {0};
    for (ssize_t got = 0; file >= 0 && (got = read(file, buffer, sizeof buffer)) > 0;)
        text_add_bytes(&text, buffer, (size_t)got);
    return text_take(&text);
}

Ids proc_list(const char *path_format, ...) {
    char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, path_format);
    vsnprintf(path, sizeof path, path_format, arguments);
    va_end(arguments);
    Ids ids = {0};
    DIR *folder = opendir(path);
    if (!folder)
        return ids;
    for (const struct dirent *entry = NULL; (entry = readdir(folder));)
        if (isdigit((unsigned char)*entry->d_name))
            vector_add(&ids, (int)strtol(entry->d_name, NULL, 10));
    closedir(folder);
    return ids;
}

pid_t proc_parent_of(pid_t process) {
    AUTO_FREE char *status = proc_read("/proc/%d/stat", process);
    const char *rest = strrchr(status, ')'); /* "pid (name) state parent ..." */
    return rest && strlen(rest) > 4 ? (pid_t)strtol(rest + 4, NULL, 10) : 0;
}

/* The state is read first, so that the times of a thread that is found asleep are complete. */
static void add_thread(Usage *usage, pid_t process, pid_t thread) {
    AUTO_FREE char *status = proc_read("/proc/%d/task/%d/stat", process, thread);
    AUTO_FREE char *times = proc_read("/proc/%d/task/%d/schedstat", process, thread);
    const char *name_end = strrchr(status, ')'); /* "id (name) state ..." */
    if (!name_end || !*times)
        return;
    char *rest = NULL; /* "ran waited ...", in nanoseconds */
    usage->ran += strtod(times, &rest) * 1e-9;
    usage->waited += strtod(rest, NULL) * 1e-9;
    usage->runnable |= strncmp(name_end, ") R", 3) == 0;
    usage->known = true;
}

Usage usage_of_group(pid_t group) {
    Usage usage = {0};
    AUTO_VECTOR Ids processes = group > 0 ? proc_list("/proc") : (Ids){0};
    vector_for (process, &processes) {
        if (getpgid(*process) != group)
            continue;
        AUTO_VECTOR Ids threads = proc_list("/proc/%d/task", *process);
        vector_for (thread, &threads)
            add_thread(&usage, *process, *thread);
    }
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
