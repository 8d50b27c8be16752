/* What a program may use, together with all that it starts, and whether it has gone over.
 *
 * Memory is measured, and not limited by the kernel: a limit on address space kills Java, Node and
 * Go as they start, since they reserve far more than they touch, and a control group needs rights
 * that a user may not have. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

enum { LIMITS_PERIOD_MS = 20 }; /* between two looks */

/* Each is 0 for no limit. */
typedef struct {
    uint64_t memory; /* bytes that are its own, in RAM or swapped out; not mapped files */
    uint64_t tasks;  /* processes and threads */
    uint64_t folder; /* bytes on the disk under its directory */
} Limits;

typedef enum { EXCESS_NONE, EXCESS_MEMORY, EXCESS_TASKS, EXCESS_FOLDER } Excess;

typedef struct {
    pid_t id;
    bool descends; /* from this process */
} Sighting;

/* `Census census = {0}` is ready. It lasts as long as its process. */
typedef struct {
    Sighting *processes; /* all on the machine, by id */
    size_t count;
    long newest; /* the id that the kernel had given out last */
    unsigned looks;
} Census;

/* Looks at the descendants of this process, which must be their subreaper. */
Excess limits_check(const Limits *limits, const char *directory, Census *census);

/* Sets the variables by which runtimes such as Java learn to collect their garbage in time. */
void limits_tell_runtimes(uint64_t memory);

/* Whether a program's stderr says that it has filled the heap that those variables gave it. */
bool limits_heap_was_full(const char *log, size_t size);
