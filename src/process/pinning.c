#include "process/pinning.h"

#include "process/cores.h"
#include "process/net.h"
#include "process/proc.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>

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
    char siblings[PROC_TEXT_SIZE];
    return proc_read(siblings, "/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list",
                     core) &&
           strtol(siblings, NULL, 10) != core;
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
