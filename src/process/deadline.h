/* The time that a program has for one reply, and whose fault it is if that runs out.
 *
 *     do
 *         wait for the reply, for at most deadline_pause(&deadline) seconds;
 *     while (it has not come && !deadline_give_up(&deadline));
 *
 * A reply that is not there at the limit has `missed`. If the program was kept waiting for a core,
 * the loop goes on until it has had its whole limit to run or sleep in. One that replies by then
 * was starved, and one that does not is too slow on any machine.
 *
 * On a clock, the waits of the game's earlier moves have
 * shortened the limit, so it may go on for that long as well.
 *
 * Time for which arena was suspended is not counted, and a quick reply costs no system call. */
#pragma once

#include "base/clock.h"
#include "process/usage.h"

typedef struct {
    double limit;
    pid_t group; /* the program's process group, or 0 if it is out of sight */
    Stopwatch watch;
    const EffortMeter *game; /* on a clock: begun before the game's first move; or NULL */
    double spent;            /* the seconds that its earlier moves took, */
    double owed;             /* and those of them that were waits, unless they are negligible */
    bool missed;
    bool too_slow; /* it is known not to have been starved */

    /* The program is observed only once its reply is slow in coming. */
    double observed_from; /* on `watch`; 0 until then */
    Usage before;         /* at that time */
    Usage used;           /* since then, */
    double observed_to;   /* up to this time */
} Deadline;

Deadline deadline_start(double limit, pid_t group);

/* For one that is not yet missed: its time runs anew, on `watch`. */
void deadline_restart(Deadline *deadline, Stopwatch watch);

/* Reads the clock, and returns how long to wait: a few milliseconds at most. */
double deadline_pause(Deadline *deadline);

/* To be asked when the reply has not come in that pause. */
bool deadline_give_up(Deadline *deadline);

/* After a miss, once the reply has come or been given up: was it for want of a core? */
bool deadline_starved(Deadline *deadline);
