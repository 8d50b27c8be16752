/* Starts outside programs, and sees to it that none outlives arena.
 *
 *     arena ---- spawner ---- supervisor ---- sh -c COMMAND ---- whatever that starts
 *       |                       |
 *       +------- control -------+
 *
 * The spawner is forked before threads, SQLite and MPI exist, so forking it again is safe and
 * cheap. It forks one supervisor for each program. When the program exits, or arena's end of
 * `control` closes for any reason, the supervisor kills all that the program started. Spawner and
 * supervisors live in a session of their own, where the terminal's Ctrl-C does not reach. */
#pragma once

#include "process/sandbox.h"
#include "process/watcher.h"

enum { COMMAND_SIZE = 16384, GAME_SPEC_SIZE = 4096 };

typedef struct {
    const char *command;        /* for /bin/sh */
    const char *directory;      /* NULL for the current one */
    const char *game;           /* the value of $ARENA_GAME */
    const char *game_directory; /* that of $ARENA_GAME_DIR, or NULL */
    bool owns_directory;        /* it is removed, with all in it, when the program ends */
    bool logs_output;           /* stdout joins stderr, and the child has no `output` */
    int errors; /* unless 0, a descriptor for its stderr, which the supervisor then never sees */
    bool shares_cores; /* it runs only where the thread that starts it may */
    Confinement confinement;
    Trail *trail;  /* for what it uses, while that has launches left; or NULL */
    uint16_t port; /* at which arena awaits it, or 0 */
} Launch;

/* `input` and `output` are non-blocking. A descriptor is -1 once closed. */
typedef struct {
    int input;   /* its stdin */
    int output;  /* its stdout */
    int control; /* becomes readable when it has ended */
    pid_t group; /* its process group, or 0 */
} Child;

#define CHILD_NONE ((Child){-1, -1, -1, 0})

typedef struct Spawner Spawner;
typedef struct LogFile LogFile; /* process/log.h */

/* Call it while the process has one thread. From then on SIGPIPE is ignored, since a child may
 * close its input at any time. NULL on failure. */
Spawner *spawner_start(Error *error);
void spawner_stop(Spawner *spawner); /* accepts NULL */

/* Where to log the talk with the players that it starts; NULL, as at first, for nowhere. The log
 * must outlive them. spawner_log accepts NULL. */
void spawner_set_log(Spawner *spawner, LogFile *log);
LogFile *spawner_log(const Spawner *spawner);

/* May be called from any thread. A command that cannot run shows as a child that has ended;
 * false means that arena lacks the processes or descriptors to try it. */
bool spawner_launch(const Spawner *spawner, const Launch *launch, Child *child, Error *error);

/* ---- How one ended ---- */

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

/* Such as "exited with status 1"; `otherwise` for one that did not end by itself. */
Phrase child_fate(const ChildEnd *end, const char *otherwise);

/* Gives it `grace` seconds to exit, and closes its pipes once it and all its descendants are gone.
 * Does nothing to CHILD_NONE, which is what it leaves. */
void child_stop(Child *child, double grace, ChildEnd *end);
