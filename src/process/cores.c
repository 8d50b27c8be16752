#include "process/cores.h"

#include "base/file.h"
#include "base/str.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* The first and second number in a file; 0 for "max", or where there is none. */
static void read_numbers(const char *folder, const char *name, double numbers[2]) {
    char *path = file_path_in(folder, name);
    Text text = {0};
    file_read(path, 256, &text, &(Error){0});
    char *rest = NULL;
    numbers[0] = strtod(text_string(&text), &rest);
    numbers[1] = strtod(rest, NULL);
    text_free(&text);
    free(path);
}

static double quota_of(const char *folder) {
    double quota[2];
    read_numbers(folder, "cpu.max", quota);
    if (quota[0] <= 0) { /* version 1 keeps the two numbers in two files */
        double period[2];
        read_numbers(folder, "cpu.cfs_quota_us", quota);
        read_numbers(folder, "cpu.cfs_period_us", period);
        quota[1] = period[0];
    }
    return quota[0] > 0 && quota[1] > 0 ? quota[0] / quota[1] : INFINITY;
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
    Text membership = {0};
    file_read("/proc/self/cgroup", 65536, &membership, &(Error){0});
    const int quota = cores_in_quota("/sys/fs/cgroup", text_string(&membership));
    text_free(&membership);
    return quota > 0 && quota < allowed ? quota : allowed;
}

int cores_available(void) {
    const int cores = getenv("OMP_NUM_THREADS") ? omp_get_max_threads() : cores_present();
    return cores < THREADS_MAX ? cores : THREADS_MAX;
}
