/* What a program may use, together with all that it starts, and whether it has gone over.
 *
 * Memory is measured, and not limited by the kernel: a limit on address space kills Java, Node and
 * Go as they start, since they reserve far more than they touch, and a control group needs rights
 * that a user may not have. */
#pragma once

#include "process/proc.h"

#include <stdint.h>

enum { LIMITS_PERIOD_MS = 20 }; /* between two looks */

/* Each is 0 for no limit, and with no limit on memory there is no other. */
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
