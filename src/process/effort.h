/* The time that a move would have taken with the machine to itself.
 *
 * Waiting for a core adds the same to a quick player as to a slow one, and so hides the difference
 * between them. A move's effort is the time on the clock less what the program and arena's own
 * thread spent waiting. Their waits can overlap its work, so it is never less than its CPU time. */
#pragma once

#include "process/usage.h"

typedef struct {
    pid_t group;
    Usage program, thread; /* when the move began */
} EffortMeter;

/* Before the move of a program in that process group; 0 for a player within this thread. */
EffortMeter effort_begin(pid_t group);

/* In the same thread, after the move, which took `seconds` on the clock. */
double effort_end(const EffortMeter *meter, double seconds);
