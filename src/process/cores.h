/* How many threads to use when the user does not say. */
#pragma once

enum { THREADS_MAX = 1024 };

/* OMP_NUM_THREADS if it is set, or else cores_present. */
int cores_available(void);

/* The CPUs that this process may run on, but no more than its container's quota. */
int cores_present(void);

/* The CPUs, rounded up, that the control groups under `root` allow a process whose
 * /proc/self/cgroup holds `membership`. 0 if they set no limit. */
int cores_in_quota(const char *root, const char *membership);
