/* The process that looks after one program, and what passes between it and arena.
 * process/spawner.h shows where it stands. */
#pragma once

#include "process/sandbox.h"

#include <limits.h>
#include <sched.h>

enum { COMMAND_SIZE = 16384, GAME_SPEC_SIZE = 4096 };

/* The descriptors that travel with an Order. Over ORDER_CONTROL comes first a Receipt. Then arena
 * may send one double, the seconds of grace, and the supervisor's last act is to send a ChildEnd.
 */
enum { ORDER_INPUT, ORDER_OUTPUT, ORDER_CONTROL, ORDER_ERRORS, ORDER_DESCRIPTORS };

typedef struct {
    bool owns_directory;
    bool logs_output;
    bool has_errors; /* or else ORDER_ERRORS only fills its place */
    bool old_sandbox;
    cpu_set_t cores;         /* empty for any */
    Confinement confinement; /* but for its `shown`, which is this: */
    char shown[SANDBOX_SHOWN_SIZE];
    char game[GAME_SPEC_SIZE];
    char game_directory[PATH_MAX];
    char directory[PATH_MAX];
    char command[COMMAND_SIZE + sizeof "exec "];
} Order;

typedef struct {
    pid_t program;   /* or 0 if it was not started, */
    int cause;       /* for this errno, */
    char words[256]; /* or as this says of its sandbox */
} Receipt;

/* Marks the place where a program's words have been cut short. */
#define CUT_MARK "…"

/* The end of what a program has written on stderr. A zeroed one is ready. */
typedef struct {
    char text[1024];    /* starts with CUT_MARK if there was more */
    bool heap_was_full; /* Java or Node has said so */
} StderrTail;

void stderr_tail_add(StderrTail *tail, const char *bytes, size_t size);

typedef struct {
    bool by_itself;          /* it was not killed by its supervisor */
    int status;              /* if so, as from waitpid */
    bool short_of_processes; /* it complained when hardly any more could be started */
    Excess excess;           /* what it was ended for having too much of, */
    Limits limits;           /* and how much it was allowed */
    int unkept;              /* the errno with which keeping a confined build's files failed */
    StderrTail tail;
} ChildEnd;

/* Also true of one that has filled the heap that its cap gave it. */
static inline bool child_ran_out_of_memory(const ChildEnd *end) {
    return end->excess == EXCESS_MEMORY || (end->limits.memory && end->tail.heap_was_full);
}

typedef struct {
    char text[96];
} ChildFate;

/* Such as "exited with status 1"; `otherwise` for one that did not end by itself. */
ChildFate child_fate(const ChildEnd *end, const char *otherwise);

/* The whole life of a supervisor. All signals must be blocked. */
_Noreturn void supervisor_run(const Order *order, const int descriptors[ORDER_DESCRIPTORS]);
