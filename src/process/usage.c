#include "process/usage.h"

#include "base/clock.h"
#include "base/map.h"

#include <linux/magic.h>
#include <math.h>
#include <sys/stat.h>
#include <sys/statfs.h>

pid_t proc_parent_of(pid_t process) {
    AUTO_FREE char *status = proc_read("/proc/%d/stat", process);
    const char *rest = strrchr(status, ')'); /* "pid (name) state parent ..." */
    return rest && strlen(rest) > 4 ? (pid_t)strtol(rest + 4, NULL, 10) : 0;
}

/* ---- Time ---- */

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
static Usage usage_of_this_thread(void) {
    Usage usage = {0};
    add_thread(&usage, getpid(), gettid());
    usage.ran = (double)clock_cpu_nanoseconds() * 1e-9;
    return usage;
}

EffortMeter effort_begin(pid_t group) {
    const Usage program = usage_of_group(group);
    return (EffortMeter){group, program, usage_of_this_thread()};
}

double effort_end(const EffortMeter *meter, double seconds) {
    const Usage thread = usage_of_this_thread();
    const Usage program = usage_of_group(meter->group);
    const double ran =
        meter->group ? program.ran - meter->program.ran : thread.ran - meter->thread.ran;
    const double waited =
        thread.waited - meter->thread.waited + fmax(0, program.waited - meter->program.waited);
    return fmin(seconds, fmax(0, fmax(ran, seconds - waited)));
}

/* ---- Memory and threads ---- */

#define OWN_PAGES "\nRssAnon:"

enum { LOOKS_PER_FULL_CENSUS = 50 };

static int by_id(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

static bool is_among(const Ids *ids, pid_t id) {
    return ids->count > 0 && bsearch(&id, ids->items, ids->count, sizeof id, by_id);
}

static bool descends(const Census *census, pid_t process) {
    for (; process > 0 && !is_among(&census->others, process); process = proc_parent_of(process))
        if (process == getpid() || is_among(&census->own, process))
            return true;
    return false;
}

/* Not every kernel lists a process's children, so all of /proc is read when any process is new. */
static void update_census(Census *census) {
    AUTO_FREE char *load = proc_read("/proc/loadavg");
    const long newest = strchr(load, ' ') ? strtol(strrchr(load, ' '), NULL, 10) : 0;
    if (++census->looks % LOOKS_PER_FULL_CENSUS && newest > 0 && newest == census->newest)
        return;
    Census now = {.newest = newest, .looks = census->looks};
    AUTO_VECTOR Ids processes = proc_list("/proc");
    vector_for (process, &processes) {
        Ids *kind = descends(census, *process) ? &now.own : &now.others;
        if (*process != getpid())
            vector_add(kind, *process);
    }
    vector_free(&census->own);
    vector_free(&census->others);
    *census = now;
}

static uint64_t figure(const char *text, const char *heading) {
    const char *at = strstr(text, heading);
    return at ? strtoull(at + strlen(heading), NULL, 10) : 0;
}

/* Once the first thread of a process has ended, only the others know of its memory and files. */
static pid_t living_thread(pid_t process) {
    AUTO_FREE char *status = proc_read("/proc/%d/status", process);
    AUTO_VECTOR Ids threads =
        strstr(status, OWN_PAGES) ? (Ids){0} : proc_list("/proc/%d/task", process);
    return threads.count > 0 ? *vector_last(&threads) : process;
}

/* The bytes in those of its open files that have no name and lie in memory, as a memfd does, unless
 * their inodes are among those `counted` already. */
static uint64_t count_nameless_files(pid_t thread, Map *counted) {
    uint64_t bytes = 0;
    AUTO_VECTOR Ids descriptors = proc_list("/proc/%d/fd", thread);
    vector_for (descriptor, &descriptors) {
        AUTO_FREE char *path = str_format("/proc/%d/fd/%d", thread, *descriptor);
        struct stat file;
        struct statfs system;
        if (stat(path, &file) != 0 || file.st_nlink > 0 || statfs(path, &system) != 0)
            continue;
        AUTO_FREE char *inode = str_format("%ju", (uintmax_t)file.st_ino);
        if (system.f_type == TMPFS_MAGIC && map_add(counted, inode))
            bytes += 512 * (uint64_t)file.st_blocks;
    }
    return bytes;
}

/* Its share, in kilobytes, of the pages of those files that it has mapped as well. */
static uint64_t share_of_files(pid_t thread, const Map *counted) {
    AUTO_FREE char *mappings = counted->count ? proc_read("/proc/%d/smaps", thread) : NULL;
    uint64_t kilobytes = 0;
    char inode[24] = "";
    for (char *rest = mappings; rest;) {
        const char *line = strsep(&rest, "\n");
        if (sscanf(line, "%*x-%*x %*3cs %*s %*s %23s", inode) == 1 || !strstr(line, "Pss:"))
            continue;
        kilobytes += map_find(counted, inode) ? figure(line, "Pss:") : 0;
        *inode = '\0';
    }
    return kilobytes;
}

/* Pages that are shared, as after a fork, count in full each time unless `exactly`, which is a
 * hundred times slower. */
static Limits measure(const Census *census, bool exactly) {
    Limits used = {0};
    AUTO(Map) counted = {0};
    vector_for (process, &census->own) {
        const pid_t thread = living_thread(*process);
        AUTO_FREE char *status = proc_read("/proc/%d/status", thread);
        AUTO_FREE char *shares = exactly ? proc_read("/proc/%d/smaps_rollup", thread) : NULL;
        used.tasks += figure(status, "\nThreads:");
        used.memory += count_nameless_files(thread, &counted);
        if (shares && strstr(shares, "\nPss_Anon:"))
            used.memory +=
                1024 * (figure(shares, "\nPss_Anon:") + figure(shares, "\nSwapPss:") +
                        figure(shares, "\nPss_Shmem:") - share_of_files(thread, &counted));
        else
            used.memory += 1024 * (figure(status, OWN_PAGES) + figure(status, "\nVmSwap:") +
                                   figure(status, "\nRssShmem:"));
    }
    return used;
}

Excess limits_check(const Limits *limits, Census *census) {
    update_census(census);
    const Limits used = measure(census, false);
    if (limits->tasks && used.tasks > limits->tasks)
        return EXCESS_TASKS;
    if (used.memory <= limits->memory || measure(census, true).memory <= limits->memory)
        return EXCESS_NONE;
    clock_sleep(0.005); /* between vfork and exec, a child seems to have all its parent's memory */
    return measure(census, true).memory > limits->memory ? EXCESS_MEMORY : EXCESS_NONE;
}

bool limits_can_measure(Error *error) {
    AUTO_FREE char *status = proc_read("/proc/self/status");
    return strstr(status, OWN_PAGES) ||
           FAIL_SYSTEM(error, "memory cannot be capped here, for /proc does not say how much a "
                              "process has; that needs Linux 4.5 or later, with /proc mounted");
}
