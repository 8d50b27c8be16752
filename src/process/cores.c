#include "process/cores.h"

#include "base/file.h"
#include "process/net.h"

#include <math.h>
#include <omp.h>
#include <sys/socket.h>
#include <sys/un.h>

/* Version 1 keeps the two numbers in two files. No limit is written "max" or -1. */
static double quota_of(const char *folder) {
    AUTO_FREE char *both = proc_read("%s/cpu.max", folder);
    AUTO_FREE char *first = proc_read("%s/cpu.cfs_quota_us", folder);
    AUTO_FREE char *second = proc_read("%s/cpu.cfs_period_us", folder);
    char *rest = NULL;
    const double quota = strtod(*both ? both : first, &rest);
    const double period = strtod(*both ? rest : second, NULL);
    return quota > 0 && period > 0 ? quota / period : INFINITY;
}

int cores_in_quota(const char *root, const char *membership) {
    AUTO_FREE char *lines = str_copy(membership);
    double least = INFINITY;
    for (char *rest = lines; rest;) { /* each line is id:controllers:group */
        char *group = strsep(&rest, "\n");
        strsep(&group, ":");
        const char *controllers = strsep(&group, ":");
        if (!group || (*controllers && !strstr(controllers, "cpu")))
            continue;
        for (char *slash = group + strlen(group); slash; slash = strrchr(group, '/')) {
            *slash = '\0';
            AUTO_FREE char *folder = str_format("%s/%s%s", root, controllers, group);
            least = fmin(least, quota_of(folder));
        }
    }
    return isfinite(least) ? (int)ceil(fmin(least, THREADS_MAX)) : 0;
}

int cores_present(void) {
    const int allowed = omp_get_num_procs();
    AUTO_FREE char *membership = proc_read("/proc/self/cgroup");
    const int quota = cores_in_quota("/sys/fs/cgroup", membership);
    return quota > 0 && quota < allowed ? quota : allowed;
}

int cores_available(void) {
    const int cores = getenv("OMP_NUM_THREADS") ? omp_get_max_threads() : cores_present();
    return cores < THREADS_MAX ? cores : THREADS_MAX;
}

/* The lock is a name among the abstract sockets, which is no file, holds for every user, and ends
 * with its process. Nothing listens on it. Returns its descriptor, or -1 if it is taken. */
static int lock_core(int core) {
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    snprintf(name.sun_path + 1, sizeof name.sun_path - 1, "arena-core-%d", core);
    int lock = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (lock >= 0 && bind(lock, (const struct sockaddr *)&name, sizeof name) != 0)
        net_close(&lock);
    return lock;
}

static bool is_second_thread(int core) {
    AUTO_FREE char *siblings =
        proc_read("/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", core);
    return *siblings && strtol(siblings, NULL, 10) != core;
}

void pinning_claim(Pinning *pinning, int groups, int each) {
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    sched_getaffinity(0, sizeof allowed, &allowed);
    const int room = cores_present() / each;
    const int wanted = (groups < room ? groups : room) * each;
    int count = 0;
    for (int second = 0; second < 2; second++)
        for (int core = 0; core < CPU_SETSIZE && count < wanted; core++)
            if (CPU_ISSET((size_t)core, &allowed) && is_second_thread(core) == second &&
                (pinning->locks[count] = lock_core(core)) >= 0)
                pinning->cores[count++] = core;
    while (count % each)
        net_close(&pinning->locks[--count]);
    pinning->groups = count / each;
    pinning->each = each;
}

void pinning_release(Pinning *pinning) {
    for (int i = 0; i < pinning->groups * pinning->each; i++)
        net_close(&pinning->locks[i]);
    pinning->groups = 0;
}

bool pinning_enter(const Pinning *pinning, int group, cpu_set_t *before) {
    if (group >= pinning->groups)
        return false;
    cpu_set_t cores;
    CPU_ZERO(&cores);
    for (int i = 0; i < pinning->each; i++)
        CPU_SET((size_t)pinning->cores[group * pinning->each + i], &cores);
    return sched_getaffinity(0, sizeof *before, before) == 0 &&
           sched_setaffinity(0, sizeof cores, &cores) == 0;
}

void pinning_leave(const cpu_set_t *before) {
    sched_setaffinity(0, sizeof *before, before);
}
