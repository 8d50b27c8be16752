/* What the kernel says of processes, in its files under /proc and /sys. */
#pragma once

#include "base/error.h"
#include "base/vector.h"

#include <sys/types.h>

/* The whole of the file at that path, to be freed; empty if it cannot be read. */
NEVER_NULL PRINTF_LIKE(1) char *proc_read(const char *path_format, ...);

typedef VECTOR(int) Ids;

/* The entries of that folder that are numbers: processes, threads or descriptors. */
PRINTF_LIKE(1) Ids proc_list(const char *path_format, ...);

/* 0 if it is gone. */
pid_t proc_parent_of(pid_t process);

/* The seconds that the scheduler has given so far, summed over the threads that are alive. */
typedef struct {
    double ran;
    double waited; /* for a core; a wait is added only once it is over */
    bool runnable; /* some thread is running, or waiting to */
    bool known;    /* false if no thread could be looked at */
} Usage;

/* Of all the processes in a process group; unknown for group 0. */
Usage usage_of_group(pid_t group);

/* Its `ran` is known even if its waits are not. */
Usage usage_of_this_thread(void);
