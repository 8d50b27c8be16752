/* What processes use, as the kernel tells it under /proc, and whether that is over their limits. */
#pragma once

#include "base/file.h"

#include <sys/types.h>

/* 0 if it is gone. */
pid_t proc_parent_of(pid_t process);

/* ---- Time ---- */

/* The seconds that the scheduler has given so far, summed over the threads that are alive. */
typedef struct {
    double ran;
    double waited; /* for a core; a wait is added only once it is over */
    bool runnable; /* some thread is running, or waiting to */
    bool known;    /* false if no thread could be looked at */
} Usage;

/* Of all the processes in a process group; unknown for group 0. */
Usage usage_of_group(pid_t group);

/* How much of some time went in waiting for a core. */
typedef struct {
    pid_t group;
    Usage program, thread; /* when that time began */
} EffortMeter;

/* For a program in that process group; 0 for a player within this thread. */
EffortMeter effort_begin(pid_t group);

/* In the same thread. Of the `seconds` that the player has taken since, those that were its own. */
double effort_end(const EffortMeter *meter, double seconds);

/* ---- Memory and threads ----
 * Memory is measured, and not limited by the kernel: a limit on address space kills Java, Node and
 * Go as they start, since they reserve far more than they touch, and a control group needs rights
 * that a user may not have. */

enum { LIMITS_PERIOD_MS = 20 }; /* between two looks */

/* For a program and all that it starts. Each is 0 for no limit, and with no limit on memory there
 * is no other. */
typedef struct {
    uint64_t memory; /* bytes that are its own, in RAM or swapped out; not files that have names */
    uint64_t tasks;  /* processes and threads */
    uint64_t disk;   /* bytes in each place that it can write; the sandbox sees to this one */
} Limits;

typedef enum { EXCESS_NONE, EXCESS_MEMORY, EXCESS_TASKS, EXCESS_DISK } Excess;

/* `Census census = {0}` is ready. It lasts as long as its process. */
typedef struct {
    Ids own, others; /* all processes, in order, by whether they descend from this one */
    long newest;     /* the id that the kernel had given out last */
    unsigned looks;
} Census;

/* Looks at the descendants of this process, which must be their subreaper. */
Excess limits_check(const Limits *limits, Census *census);

/* Fails where the kernel does not say how much memory a process has. */
bool limits_can_measure(Error *error);
