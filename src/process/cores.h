/* The machine's cores: how many there are to use, and keeping threads on their own. */
#pragma once

#include <sched.h>
#include <stdbool.h>

enum { THREADS_MAX = 1024 };

/* OMP_NUM_THREADS if it is set, or else cores_present. */
int cores_available(void);

/* The CPUs that this process may run on, but no more than its container's quota. */
int cores_present(void);

/* The CPUs, rounded up, that the control groups under `root` allow a process whose
 * /proc/self/cgroup holds `membership`. 0 if they set no limit. */
int cores_in_quota(const char *root, const char *membership);

/* Cores that no other arena on the machine will claim meanwhile. Zeroed, it has no groups. */
typedef struct {
    int groups, each; /* so many groups of so many cores */
    int cores[CPU_SETSIZE];
    int locks[CPU_SETSIZE];
} Pinning;

/* Claims as many of `groups` as there are free cores for. It takes the second hardware thread of a
 * core only when it must. */
void pinning_claim(Pinning *pinning, int groups, int each);
void pinning_release(Pinning *pinning);

/* Keeps the calling thread on that group, if there is one. `before` is for pinning_leave. */
bool pinning_enter(const Pinning *pinning, int group, cpu_set_t *before);
void pinning_leave(const cpu_set_t *before);
