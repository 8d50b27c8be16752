#include "process/cores.h"

#include "base/str.h"
#include "process/proc.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* Version 1 keeps the two numbers in two files. No limit is written "max" or -1. */
static double quota_of(const char *folder) {
    char text[PROC_TEXT_SIZE];
    char *rest = NULL;
    proc_read(text, "%s/cpu.max", folder);
    double quota = strtod(text, &rest);
    double period = strtod(rest, NULL);
    if (quota <= 0) {
        quota = proc_read(text, "%s/cpu.cfs_quota_us", folder) ? strtod(text, NULL) : 0;
        period = proc_read(text, "%s/cpu.cfs_period_us", folder) ? strtod(text, NULL) : 0;
    }
    return quota > 0 && period > 0 ? quota / period : INFINITY;
}

/* The tightest quota from a group up to the root. */
static double quota_along(const char *root, const char *controllers, char *group) {
    double least = INFINITY;
    for (char *slash = group + strlen(group); slash; slash = strrchr(group, '/')) {
        *slash = '\0';
        char *folder = str_format("%s/%s%s", root, controllers, group);
        least = fmin(least, quota_of(folder));
        free(folder);
    }
    return least;
}

int cores_in_quota(const char *root, const char *membership) {
    char *lines = str_copy(membership);
    double least = INFINITY;
    for (char *rest = lines; rest;) { /* each line is id:controllers:group */
        char *group = strsep(&rest, "\n");
        strsep(&group, ":");
        const char *controllers = strsep(&group, ":");
        if (group && (!*controllers || strstr(controllers, "cpu")))
            least = fmin(least, quota_along(root, controllers, group));
    }
    free(lines);
    return isfinite(least) ? (int)ceil(fmin(least, THREADS_MAX)) : 0;
}

int cores_present(void) {
    const int allowed = omp_get_num_procs();
    char membership[PROC_TEXT_SIZE];
    proc_read(membership, "/proc/self/cgroup");
    const int quota = cores_in_quota("/sys/fs/cgroup", membership);
    return quota > 0 && quota < allowed ? quota : allowed;
}

int cores_available(void) {
    const int cores = getenv("OMP_NUM_THREADS") ? omp_get_max_threads() : cores_present();
    return cores < THREADS_MAX ? cores : THREADS_MAX;
}
