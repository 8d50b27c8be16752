#include "process/supervisor.h"

#include "base/clock.h"
#include "base/number.h"
#include "base/str.h"
#include "process/environment.h"
#include "process/net.h"
#include "process/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

enum { CANNOT_RUN = 127, SWEEPS_MAX = 2000, SPARE_PROCESSES = 4, SECRET_LENGTH_MOST = 256 };

typedef struct {
    pid_t program; /* also its process group */
    int control, log, signals;
    Sandbox sandbox;
    Census census;
    ChildEnd end;
} Supervisor;

static bool tells_of_full_heap(const char *bytes, size_t size) {
    static const char java[] = "java.lang.OutOfMemoryError";
    static const char node[] = "JavaScript heap out of memory";
    return memmem(bytes, size, java, strlen(java)) || memmem(bytes, size, node, strlen(node));
}

void stderr_tail_add(StderrTail *tail, const char *bytes, size_t size) {
    AUTO(Text) all = {0};
    text_add(&all, tail->text);
    text_add_bytes(&all, bytes, size);
    str_blank_zeros(all.bytes, all.length);
    tail->heap_was_full |= tells_of_full_heap(all.bytes, all.length);
    const bool is_cut = all.length >= sizeof tail->text;
    const char *kept = all.bytes + (is_cut ? all.length + sizeof CUT_MARK - sizeof tail->text : 0);
    if (is_cut && strcspn(kept, " \n") < SECRET_LENGTH_MOST) /* the rest of a word might be one */
        kept += strcspn(kept, " \n");
    while (is_cut && (*kept & 0xC0) == 0x80) /* the rest of a character */
        kept++;
    stpcpy(stpcpy(tail->text, is_cut ? CUT_MARK : ""), kept);
}

ChildFate child_fate(const ChildEnd *end, const char *otherwise) {
    ChildFate fate;
    const int status = end->status;
    if (end->excess == EXCESS_TASKS)
        snprintf(fate.text, sizeof fate.text, "started more than %s processes and threads",
                 number_count(end->limits.tasks).text);
    else if (end->excess == EXCESS_DISK)
        snprintf(fate.text, sizeof fate.text, "needed more than its %s of disk",
                 number_size(end->limits.disk).text);
    else if (child_ran_out_of_memory(end))
        snprintf(fate.text, sizeof fate.text, "needed more than its %s of memory",
                 number_size(end->limits.memory).text);
    else if (!end->by_itself)
        snprintf(fate.text, sizeof fate.text, "%s", otherwise);
    else if (WIFSIGNALED(status))
        snprintf(fate.text, sizeof fate.text, "was killed by signal %d (%s)", WTERMSIG(status),
                 sigdescr_np(WTERMSIG(status)) ? sigdescr_np(WTERMSIG(status)) : "real-time");
    else
        snprintf(fate.text, sizeof fate.text, "exited with status %d", WEXITSTATUS(status));
    return fate;
}

static void reset_signals(void) {
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static void set_environment(const Order *order, uint64_t memory) {
    setenv("ARENA_GAME", order->game, 1);
    if (*order->game_directory)
        setenv("ARENA_GAME_DIR", order->game_directory, 1);
    if (memory && !order->confinement.builds)
        environment_tell_runtimes(memory);
}

static _Noreturn void become_program(const Supervisor *supervisor, const Order *order,
                                     const int *descriptors, int log, int line) {
    const bool confined = order->confinement.sandbox;
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* in case the supervisor itself is killed */
    dup2(descriptors[ORDER_INPUT], STDIN_FILENO);
    dup2(order->logs_output ? log : descriptors[ORDER_OUTPUT], STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    dup2(line, SANDBOX_LINE);
    closefrom(SANDBOX_LINE + confined);
    set_environment(order, supervisor->end.limits.memory);
    reset_signals();
    if (chdir(order->directory) != 0) {
        dprintf(STDERR_FILENO, "cannot enter %s: %s\n", order->directory, strerror(errno));
        _exit(CANNOT_RUN);
    }
    if (CPU_COUNT(&order->cores) > 0)
        sched_setaffinity(0, sizeof order->cores, &order->cores);
    if (confined)
        sandbox_exec(&supervisor->sandbox, order->command);
    else
        execl("/bin/sh", "sh", "-c", order->command, (char *)NULL);
    dprintf(STDERR_FILENO, "cannot run %s: %s\n", confined ? "bwrap" : "/bin/sh", strerror(errno));
    _exit(CANNOT_RUN);
}

/* Reads some of the program's stderr. Returns false if there was none. */
static bool read_log(Supervisor *supervisor) {
    char chunk[65536];
    const ssize_t got = read(supervisor->log, chunk, sizeof chunk);
    if (got == 0)
        net_close(&supervisor->log);
    if (got > 0)
        stderr_tail_add(&supervisor->end.tail, chunk, (size_t)got);
    return got > 0;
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
static void watch(Supervisor *supervisor) {
    const bool limited = supervisor->end.limits.memory > 0;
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
            supervisor->end.excess = limits_check(&supervisor->end.limits, &supervisor->census);
            looked = clock_seconds();
        }
    }
}

static void kill_children(void) {
    AUTO_VECTOR Ids processes = proc_list("/proc");
    vector_for (process, &processes)
        if (proc_parent_of(*process) == getpid())
            kill(*process, SIGKILL);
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

static Receipt start_program(Supervisor *supervisor, const Order *order, const int *descriptors) {
    sigset_t deaths;
    sigemptyset(&deaths);
    sigaddset(&deaths, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    supervisor->signals = signalfd(-1, &deaths, 0);
    int log[2];
    int line[2];
    if (supervisor->signals < 0 || pipe(log) != 0 ||
        socketpair(AF_UNIX, SOCK_STREAM, 0, line) != 0 ||
        setsockopt(line[0], SOL_SOCKET, SO_PASSCRED, &(int){1}, sizeof(int)) != 0 ||
        (supervisor->program = fork()) < 0)
        return (Receipt){.cause = errno};
    if (supervisor->program == 0)
        become_program(supervisor, order, descriptors,
                       order->has_errors ? descriptors[ORDER_ERRORS] : log[1], line[1]);
    setpgid(supervisor->program, supervisor->program);
    close(log[1]);
    close(line[1]);
    close(descriptors[ORDER_INPUT]);
    close(descriptors[ORDER_OUTPUT]);
    close(descriptors[ORDER_ERRORS]);
    supervisor->log = log[0];
    fcntl(supervisor->log, F_SETFL, O_NONBLOCK);
    if (!order->confinement.sandbox || sandbox_open(&supervisor->sandbox, line[0]))
        return (Receipt){.program = supervisor->program};
    Receipt receipt = {.cause = errno};
    kill_descendants(supervisor);
    str_fit(receipt.words, sizeof receipt.words,
            read_log(supervisor) ? str_trim(supervisor->end.tail.text) : strerror(receipt.cause));
    return receipt;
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

/* bubblewrap passes on a death by a signal as a shell does. */
static void close_sandbox(Sandbox *sandbox, ChildEnd *end) {
    enum { SIGNALLED = 128 };
    const int code = WIFEXITED(end->status) ? WEXITSTATUS(end->status) : 0;
    if (code > SIGNALLED && code < SIGNALLED + NSIG)
        end->status = W_EXITCODE(0, code - SIGNALLED);
    if (sandbox->confinement->builds && end->by_itself)
        end->unkept = sandbox_keep_changes(sandbox);
    if (end->unkept == EFBIG)
        end->excess = EXCESS_DISK;
}

_Noreturn void supervisor_run(const Order *order, const int descriptors[ORDER_DESCRIPTORS]) {
    prctl(PR_SET_NAME, "player-keeper");
    Supervisor supervisor = {
        .control = descriptors[ORDER_CONTROL],
        .sandbox = {&order->confinement, order->directory, .is_old = order->old_sandbox},
        .end.limits = sandbox_limits(&order->confinement)};
    ChildEnd *end = &supervisor.end;
    const Receipt receipt = start_program(&supervisor, order, descriptors);
    send(supervisor.control, &receipt, sizeof receipt, MSG_NOSIGNAL);
    if (receipt.program) {
        watch(&supervisor);
        read_log(&supervisor); /* a pipeline whose first command fails may say so and exit with 0 */
        end->short_of_processes = end->by_itself &&
                                  (end->status != 0 || *end->tail.text || order->has_errors) &&
                                  processes_are_short();
        kill_descendants(&supervisor);
        for (int chunks = 0; chunks < 16 && read_log(&supervisor);)
            chunks++;
        if (order->confinement.sandbox)
            close_sandbox(&supervisor.sandbox, end);
    }
    if (order->owns_directory)
        scratch_remove(order->directory);
    _exit(write(supervisor.control, end, sizeof *end) < 0);
}
