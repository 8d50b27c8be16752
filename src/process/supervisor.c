#include "process/supervisor.h"

#include "base/clock.h"
#include "base/str.h"
#include "process/environment.h"
#include "process/proc.h"
#include "process/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_RUN = 127, SWEEPS_MAX = 2000, SPARE_PROCESSES = 4 };

typedef struct {
    pid_t program; /* also its process group */
    int control, log, signals;
    Limits limits;
    Census census;
    bool heap_was_full;
    ChildEnd end;
} Supervisor;

/* With these a program that uses MPI would take itself for one of arena's ranks, and every
 * copy of one that uses OpenMP would tie itself to the same CPU. */
static const char *const job_variables[] = {
    "OMPI_*",
    "PMIX_*",
    "PMI_*",
    "SLURM_STEP*",
    "SLURM_SRUN_*",
    "SLURM_PMI*",
    "SLURM_PROCID*",
    "SLURM_LOCALID*",
    "SLURM_GTIDS*",
    "SLURM_MPI_TYPE*",
    "SLURM_TASK_PID*",
    "MV2_COMM_WORLD_*",
    "OMP_PROC_BIND=*",
    "OMP_PLACES=*",
    "GOMP_CPU_AFFINITY=*",
    "KMP_AFFINITY=*",
    NULL,
};

static void set_environment(const Order *order) {
    setenv("ARENA_GAME", order->game, 1);
    if (*order->game_directory)
        setenv("ARENA_GAME_DIR", order->game_directory, 1);
    if (getenv("OMP_NUM_THREADS")) /* it counts arena's workers, and a player is on one of them */
        setenv("OMP_NUM_THREADS", "1", 1);
    if (order->confinement.memory && !order->confinement.builds)
        limits_tell_runtimes(order->confinement.memory);
    environment_filter(job_variables, false);
}

static void reset_signals(void) {
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static _Noreturn void become_program(const Order *order, const int *descriptors, int log) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* in case the supervisor itself is killed */
    dup2(descriptors[ORDER_INPUT], STDIN_FILENO);
    dup2(order->logs_output ? log : descriptors[ORDER_OUTPUT], STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    closefrom(STDERR_FILENO + 1);
    set_environment(order);
    reset_signals();
    if (*order->directory && chdir(order->directory) != 0) {
        dprintf(STDERR_FILENO, "cannot enter %s: %s\n", order->directory, strerror(errno));
        _exit(CANNOT_RUN);
    }
    if (CPU_COUNT(&order->cores) > 0)
        sched_setaffinity(0, sizeof order->cores, &order->cores);
    if (order->confinement.sandbox)
        sandbox_exec(&order->confinement, order->command);
    else
        execl("/bin/sh", "sh", "-c", order->command, (char *)NULL);
    dprintf(STDERR_FILENO, "cannot run %s: %s\n", order->confinement.sandbox ? "bwrap" : "/bin/sh",
            strerror(errno));
    _exit(CANNOT_RUN);
}

/* Reads some of the program's stderr, and keeps the end. Returns false if there was none. */
static bool read_log(Supervisor *supervisor) {
    char chunk[65536];
    const ssize_t got = read(supervisor->log, chunk, sizeof chunk);
    if (got == 0) {
        close(supervisor->log);
        supervisor->log = -1;
    }
    if (got <= 0)
        return false;
    child_log_add(supervisor->end.log, chunk, (size_t)got);
    const char *log = supervisor->end.log;
    supervisor->heap_was_full |=
        supervisor->limits.memory &&
        (limits_heap_was_full(chunk, (size_t)got) || limits_heap_was_full(log, strlen(log)));
    return true;
}

/* Collects the dead, which include orphans. Returns false once no child is left. */
static bool reap(Supervisor *supervisor) {
    int status = 0;
    pid_t dead = 0;
    while ((dead = waitpid(-1, &status, WNOHANG)) > 0) {
        if (dead == supervisor->program) {
            supervisor->end.by_itself = true;
            supervisor->end.status = status;
        }
    }
    return dead == 0;
}

/* Returns when the program has exited or gone over a limit, its grace has run out, or arena is
 * gone. */
static void watch(Supervisor *supervisor, const Order *order) {
    const bool limited = supervisor->limits.memory || supervisor->limits.tasks;
    double deadline = INFINITY;
    double looked = clock_seconds();
    while (!supervisor->end.by_itself && !supervisor->end.excess && clock_seconds() < deadline) {
        struct pollfd events[] = {{supervisor->control, POLLIN, 0},
                                  {supervisor->log, POLLIN, 0},
                                  {supervisor->signals, POLLIN, 0}};
        poll(events, COUNT_OF(events), !isinf(deadline) ? 10 : limited ? LIMITS_PERIOD_MS : -1);
        double grace = 0;
        if (events[0].revents)
            deadline =
                read(supervisor->control, &grace, sizeof grace) > 0 ? clock_seconds() + grace : 0;
        if (events[1].revents)
            read_log(supervisor);
        struct signalfd_siginfo notice;
        if (events[2].revents && read(supervisor->signals, &notice, sizeof notice) > 0)
            reap(supervisor);
        if (limited && clock_seconds() - looked >= LIMITS_PERIOD_MS / 1000.0) {
            supervisor->end.excess =
                limits_check(&supervisor->limits, order->directory, &supervisor->census);
            looked = clock_seconds();
        }
    }
}

/* bubblewrap passes on a death by a signal as a shell does. */
static void explain_end(Supervisor *supervisor, const Order *order) {
    enum { SIGNALLED = 128 };
    ChildEnd *end = &supervisor->end;
    const int code = WIFEXITED(end->status) ? WEXITSTATUS(end->status) : 0;
    if (order->confinement.sandbox && code > SIGNALLED && code < SIGNALLED + NSIG)
        end->status = W_EXITCODE(0, code - SIGNALLED);
    if (!end->excess && supervisor->heap_was_full && !order->confinement.builds)
        end->excess = EXCESS_MEMORY;
    end->limit = end->excess == EXCESS_TASKS    ? supervisor->limits.tasks
                 : end->excess == EXCESS_FOLDER ? supervisor->limits.folder
                                                : supervisor->limits.memory;
}

static void kill_children(void) {
    DIR *processes = opendir("/proc");
    if (!processes)
        return;
    for (pid_t process = 0; (process = proc_next_id(processes)) > 0;)
        if (proc_parent_of(process) == getpid())
            kill(process, SIGKILL);
    closedir(processes);
}

/* A descendant that has left the process group becomes the supervisor's child once its parent dies.
 * The sweeps are counted because one that has changed its user cannot be killed. */
static void kill_descendants(Supervisor *supervisor) {
    const bool by_itself = supervisor->end.by_itself;
    kill(-supervisor->program, SIGKILL);
    for (int sweep = 0; sweep < SWEEPS_MAX && reap(supervisor); sweep++) {
        if (sweep > 0)
            kill_children();
        clock_sleep(0.001);
    }
    supervisor->end.by_itself = by_itself;
}

static bool start_program(Supervisor *supervisor, const Order *order, const int *descriptors) {
    sigset_t deaths;
    sigemptyset(&deaths);
    sigaddset(&deaths, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    supervisor->signals = signalfd(-1, &deaths, 0);
    int log[2];
    if (supervisor->signals < 0 || pipe(log) != 0 || (supervisor->program = fork()) < 0)
        return false;
    if (supervisor->program == 0)
        become_program(order, descriptors, order->has_errors ? descriptors[ORDER_ERRORS] : log[1]);
    setpgid(supervisor->program, supervisor->program);
    close(log[1]);
    close(descriptors[ORDER_INPUT]);
    close(descriptors[ORDER_OUTPUT]);
    close(descriptors[ORDER_ERRORS]);
    supervisor->log = log[0];
    fcntl(supervisor->log, F_SETFL, O_NONBLOCK);
    return true;
}

/* Whether the limit on processes is so near that a program may have failed to start its own. The
 * children that find this out count against the limit until they are reaped. */
static bool processes_are_short(void) {
    pid_t child = 1;
    for (int count = 0; child > 0 && count < SPARE_PROCESSES; count++)
        if ((child = fork()) == 0)
            _exit(EXIT_SUCCESS);
    return child < 0;
}

void supervisor_send_receipt(int control, pid_t program) {
    send(control, &(Receipt){program, errno}, sizeof(Receipt), MSG_NOSIGNAL);
}

_Noreturn void supervisor_run(const Order *order, const int descriptors[ORDER_DESCRIPTORS]) {
    prctl(PR_SET_NAME, "player-keeper");
    Supervisor supervisor = {.control = descriptors[ORDER_CONTROL],
                             .limits = sandbox_limits(&order->confinement)};
    const bool started = start_program(&supervisor, order, descriptors);
    supervisor_send_receipt(supervisor.control, started ? supervisor.program : 0);
    if (started) {
        watch(&supervisor, order);
        read_log(&supervisor); /* a pipeline whose first command fails may say so and exit with 0 */
        supervisor.end.short_of_processes =
            supervisor.end.by_itself &&
            (supervisor.end.status != 0 || *supervisor.end.log || order->has_errors) &&
            processes_are_short();
        kill_descendants(&supervisor);
        for (int chunks = 0; chunks < 16 && read_log(&supervisor);)
            chunks++;
        explain_end(&supervisor, order);
    }
    if (order->owns_directory)
        scratch_remove(order->directory);
    _exit(write(supervisor.control, &supervisor.end, sizeof supervisor.end) < 0);
}
