#include "process/limits.h"

#include "base/clock.h"
#include "base/str.h"
#include "process/proc.h"

#include <fts.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOOKS_PER_FOLDER_WALK = 10 };

static uint64_t figure(const char *text, const char *heading) {
    const char *at = strstr(text, heading);
    return at ? strtoull(at + strlen(heading), NULL, 10) : 0;
}

static int by_id(const void *left, const void *right) {
    return ((const Sighting *)left)->id - ((const Sighting *)right)->id;
}

static bool descends(const Census *census, pid_t process) {
    const pid_t self = getpid();
    for (; process > 0 && process != self; process = proc_parent_of(process)) {
        const Sighting *known = census->count
                                    ? bsearch(&(Sighting){.id = process}, census->processes,
                                              census->count, sizeof(Sighting), by_id)
                                    : NULL;
        if (known)
            return known->descends;
    }
    return process == self;
}

/* Not every kernel lists a process's children, so all of /proc is read when any process is new. */
static void update_census(Census *census) {
    char text[PROC_TEXT_SIZE];
    const char *last = proc_read(text, "/proc/loadavg") ? strrchr(text, ' ') : NULL;
    const long newest = last ? strtol(last, NULL, 10) : 0;
    const bool unchanged = newest > 0 && newest == census->newest && census->looks % 50 != 0;
    DIR *folder = unchanged ? NULL : opendir("/proc");
    if (!folder)
        return;
    Census now = {.newest = newest, .looks = census->looks};
    size_t capacity = 0;
    for (pid_t id = 0; (id = proc_next_id(folder)) > 0;) {
        if (id == getpid())
            continue;
        now.processes = memory_reserve(now.processes, &capacity, now.count + 1, sizeof(Sighting));
        now.processes[now.count++] = (Sighting){id, descends(census, id)};
    }
    closedir(folder);
    free(census->processes);
    *census = now;
}

/* Pages that several processes share, as after a fork, count in full for each unless `exactly`,
 * which is a hundred times slower. */
static Limits measure(const Census *census, bool exactly) {
    Limits used = {0};
    for (size_t i = 0; i < census->count; i++) {
        const Sighting *process = &census->processes[i];
        char text[PROC_TEXT_SIZE];
        if (!process->descends || !proc_read(text, "/proc/%d/status", process->id))
            continue;
        used.tasks += figure(text, "\nThreads:");
        uint64_t kilobytes =
            figure(text, "\nRssAnon:") + figure(text, "\nRssShmem:") + figure(text, "\nVmSwap:");
        if (exactly && proc_read(text, "/proc/%d/smaps_rollup", process->id) &&
            strstr(text, "\nPss_Anon:"))
            kilobytes = figure(text, "\nPss_Anon:") + figure(text, "\nPss_Shmem:") +
                        figure(text, "\nSwapPss:");
        used.memory += 1024 * kilobytes;
    }
    return used;
}

static uint64_t folder_size(const char *directory) {
    char *roots[] = {str_copy(directory), NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW, NULL);
    uint64_t size = 0;
    for (const FTSENT *entry = NULL; walk && (entry = fts_read(walk));)
        if (entry->fts_info == FTS_F || entry->fts_info == FTS_D)
            size += 512 * (uint64_t)entry->fts_statp->st_blocks;
    if (walk)
        fts_close(walk);
    free(roots[0]);
    return size;
}

/* It is asked twice: between vfork and exec, a child seems to have all its parent's memory. */
static bool is_over_memory(const Census *census, uint64_t limit) {
    if (measure(census, true).memory <= limit)
        return false;
    clock_sleep(0.005);
    return measure(census, true).memory > limit;
}

Excess limits_check(const Limits *limits, const char *directory, Census *census) {
    update_census(census);
    census->looks++;
    const Limits used = measure(census, false);
    if (limits->tasks && used.tasks > limits->tasks)
        return EXCESS_TASKS;
    if (limits->memory && used.memory > limits->memory && is_over_memory(census, limits->memory))
        return EXCESS_MEMORY;
    if (limits->folder && census->looks % LOOKS_PER_FOLDER_WALK == 0 &&
        folder_size(directory) > limits->folder)
        return EXCESS_FOLDER;
    return EXCESS_NONE;
}

/* Before the user's own options, which therefore win. Takes over `options`. */
static void add_options(const char *variable, char *options) {
    const char *given = getenv(variable);
    char *all = str_format("%s%s%s", options, given ? " " : "", given ? given : "");
    setenv(variable, all, 1);
    free(all);
    free(options);
}

/* Left alone, each sizes its heap by the machine. A heap gets what the runtime itself leaves. */
void limits_tell_runtimes(uint64_t memory) {
    const uint64_t total = memory >> 20;
    const uint64_t heap = total > 128 ? total * 7 / 8 - 48 : total / 2;
    add_options("JAVA_TOOL_OPTIONS", str_format("-XX:MaxRAM=%" PRIu64 "m -XX:MaxRAMPercentage=100 "
                                                "-XX:MinRAMPercentage=100",
                                                heap * 9 / 10));
    add_options("NODE_OPTIONS",
                str_format("--max-old-space-size=%" PRIu64 " --max-semi-space-size=%" PRIu64, heap,
                           heap >= 512 ? 16 : heap / 32 + 1));
    char *soft = str_format("%" PRIu64 "MiB", heap);
    setenv("GOMEMLIMIT", soft, 0);
    free(soft);
}

bool limits_heap_was_full(const char *log, size_t size) {
    static const char *const signs[] = {"java.lang.OutOfMemoryError",
                                        "JavaScript heap out of memory"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (memmem(log, size, signs[i], strlen(signs[i])))
            return true;
    return false;
}
