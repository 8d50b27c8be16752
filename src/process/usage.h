/* What the kernel's scheduler has given a program so far. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Seconds, summed over the threads that are alive. */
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
