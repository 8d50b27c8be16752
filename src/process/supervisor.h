/* What passes between arena and the processes that process/spawner.h describes. */
#pragma once

#include "process/sandbox.h"

#include <limits.h>
#include <sched.h>

/* The descriptors that travel with an Order. Over ORDER_CONTROL comes first a Receipt. Then arena
 * may send one double, the seconds of grace, and the supervisor's last act is to send a ChildEnd.
 */
enum { ORDER_INPUT, ORDER_OUTPUT, ORDER_CONTROL, ORDER_ERRORS, ORDER_DESCRIPTORS };

typedef struct {
    bool owns_directory;
    bool logs_output;
    bool has_errors;         /* or else ORDER_ERRORS only fills its place */
    cpu_set_t cores;         /* empty for any */
    Confinement confinement; /* but for its `shown`, which is this: */
    char shown[SANDBOX_SHOWN_SIZE];
    char game[GAME_SPEC_SIZE];
    char game_directory[PATH_MAX];
    char directory[PATH_MAX];
    char command[COMMAND_SIZE + sizeof "exec "];
} Order;

typedef struct {
    pid_t program; /* or 0 if it was not started, */
    int cause;     /* for this errno */
} Receipt;

/* Sends the Receipt for `program`, or for the failure in errno if that is 0. */
void supervisor_send_receipt(int control, pid_t program);

/* The whole life of a supervisor. All signals must be blocked. */
_Noreturn void supervisor_run(const Order *order, const int descriptors[ORDER_DESCRIPTORS]);
