#include "process/spawner.h"

#include "base/clock.h"
#include "base/number.h"
#include "process/command.h"
#include "process/net.h"
#include "process/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

enum { CANNOT_RUN = 127, SWEEPS_MAX = 2000, SPARE_PROCESSES = 4, SECRET_LENGTH_MOST = 256 };

/* The descriptors that travel with an Order. Over ORDER_CONTROL comes first a Receipt. Then arena
 * may send one double, the seconds of grace, and last the supervisor sends a ChildEnd. */
enum { ORDER_INPUT, ORDER_OUTPUT, ORDER_CONTROL, ORDER_ERRORS, ORDER_TRAIL, ORDER_DESCRIPTORS };

/* A Launch on its way. Its strings travel in `texts`, one after another, with "" for NULL. */
typedef struct {
    Launch launch;
    bool old_sandbox, watched;
    cpu_set_t cores; /* empty for any */
    char texts[COMMAND_SIZE + GAME_SPEC_SIZE + SANDBOX_SHOWN_SIZE + 2 * PATH_MAX];
} Order;

#define STRINGS_OF(launch)                                                                         \
    {                                                                                              \
        &(launch).command, &(launch).directory, &(launch).game, &(launch).game_directory,          \
            &(launch).confinement.shown                                                            \
    }

typedef struct {
    pid_t program;   /* or 0 if it was not started, */
    int cause;       /* for this errno, */
    char words[256]; /* or as this says of its sandbox */
} Receipt;

typedef struct {
    pid_t program; /* also its process group */
    int control, log, signals;
    Sandbox sandbox;
    Watcher watcher;
    Census census;
    ChildEnd end;
} Supervisor;

void stderr_tail_add(StderrTail *tail, const char *bytes, size_t size) {
    AUTO(Text) all = {0};
    text_add(&all, tail->text);
    text_add_bytes(&all, bytes, size);
    str_blank_zeros(all.bytes, all.length);
    tail->heap_was_full |= strstr(all.bytes, "java.lang.OutOfMemoryError") ||
                           strstr(all.bytes, "JavaScript heap out of memory");
    const bool is_cut = all.length >= sizeof tail->text;
    const char *kept = all.bytes + (is_cut ? all.length + sizeof CUT_MARK - sizeof tail->text : 0);
    if (is_cut && strcspn(kept, " \n") < SECRET_LENGTH_MOST) /* the rest of a word might be one */
        kept += strcspn(kept, " \n");
    while (is_cut && (*kept & 0xC0) == 0x80) /* the rest of a character */
        kept++;
    stpcpy(stpcpy(tail->text, is_cut ? CUT_MARK : ""), kept);
}

Phrase child_fate(const ChildEnd *end, const char *otherwise) {
    if (end->excess == EXCESS_TASKS)
        return phrase_format("started more than %s processes and threads",
                             number_count(end->limits.tasks).text);
    if (end->excess == EXCESS_DISK)
        return phrase_format("needed more than its %s of disk", number_size(end->limits.disk).text);
    if (child_ran_out_of_memory(end))
        return phrase_format("needed more than its %s of memory",
                             number_size(end->limits.memory).text);
    if (!end->by_itself)
        return phrase_format("%s", otherwise);
    if (!WIFSIGNALED(end->status))
        return phrase_format("exited with status %d", WEXITSTATUS(end->status));
    const char *name = sigdescr_np(WTERMSIG(end->status));
    return phrase_format("was killed by signal %d (%s)", WTERMSIG(end->status),
                         name ? name : "real-time");
}

/* ---- A supervisor ---- */

/* Gives it its variables, and its signals back. */
static void prepare_process(const Launch *launch, uint64_t memory) {
    setenv("ARENA_GAME", launch->game, 1);
    if (*launch->game_directory)
        setenv("ARENA_GAME_DIR", launch->game_directory, 1);
    if (memory && !launch->confinement.builds)
        environment_tell_runtimes(memory);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static _Noreturn void become_program(const Supervisor *supervisor, const Order *order,
                                     const int *descriptors, int log, int line) {
    const bool confined = order->launch.confinement.sandbox;
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* in case the supervisor itself is killed */
    if (order->watched)
        watcher_submit(line);
    dup2(descriptors[ORDER_INPUT], STDIN_FILENO);
    dup2(order->launch.logs_output ? log : descriptors[ORDER_OUTPUT], STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    dup2(line, SANDBOX_LINE);
    closefrom(SANDBOX_LINE + confined);
    prepare_process(&order->launch, supervisor->end.limits.memory);
    if (chdir(order->launch.directory) != 0) {
        dprintf(STDERR_FILENO, "cannot enter %s: %s\n", order->launch.directory, strerror(errno));
        _exit(CANNOT_RUN);
    }
    if (CPU_COUNT(&order->cores) > 0)
        sched_setaffinity(0, sizeof order->cores, &order->cores);
    if (confined)
        sandbox_exec(&supervisor->sandbox, order->launch.command);
    else
        execl("/bin/sh", "sh", "-c", order->launch.command, (char *)NULL);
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

/* Returns when the program exits or passes a limit, its grace runs out, or arena is gone. */
static void watch(Supervisor *supervisor) {
    const bool limited = supervisor->end.limits.memory > 0;
    double deadline = INFINITY;
    double looked = clock_seconds();
    while (!supervisor->end.by_itself && !supervisor->end.excess && clock_seconds() < deadline) {
        struct pollfd events[] = {{supervisor->control, POLLIN, 0},
                                  {supervisor->log, POLLIN, 0},
                                  {supervisor->signals, POLLIN, 0},
                                  {supervisor->watcher.listener, POLLIN, 0}};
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
        if (events[3].revents & POLLIN)
            watcher_serve(&supervisor->watcher);
        else if (events[3].revents)
            net_close(&supervisor->watcher.listener);
        if (limited && clock_seconds() - looked >= LIMITS_PERIOD_MS / 1000.0) {
            supervisor->end.excess = limits_check(&supervisor->end.limits, &supervisor->census);
            looked = clock_seconds();
        }
    }
}

/* A descendant that has left the process group becomes the supervisor's child once its parent dies.
 * The sweeps are counted because one that has changed its user cannot be killed. */
static void kill_descendants(Supervisor *supervisor) {
    const bool by_itself = supervisor->end.by_itself;
    kill(-supervisor->program, SIGKILL);
    for (int sweep = 0; sweep < SWEEPS_MAX && reap(supervisor); sweep++) {
        AUTO_VECTOR Ids processes = sweep > 0 ? proc_list("/proc") : (Ids){0};
        vector_for (process, &processes)
            if (proc_parent_of(*process) == getpid())
                kill(*process, SIGKILL);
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
        setsockopt(line[0], SOL_SOCKET, SO_PASSCRED, &(int){!order->watched}, sizeof(int)) != 0 ||
        (supervisor->program = fork()) < 0)
        return (Receipt){.cause = errno};
    if (supervisor->program == 0)
        become_program(supervisor, order, descriptors,
                       order->launch.errors ? descriptors[ORDER_ERRORS] : log[1], line[1]);
    setpgid(supervisor->program, supervisor->program);
    close(log[1]);
    close(line[1]);
    close(descriptors[ORDER_INPUT]);
    close(descriptors[ORDER_OUTPUT]);
    close(descriptors[ORDER_ERRORS]);
    if (order->watched)
        watcher_begin(&supervisor->watcher, line[0]);
    else
        close(descriptors[ORDER_TRAIL]);
    supervisor->log = log[0];
    fcntl(supervisor->log, F_SETFL, O_NONBLOCK);
    if (!order->launch.confinement.sandbox || sandbox_open(&supervisor->sandbox, line[0]))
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

/* The whole life of a supervisor. All signals are blocked. */
static _Noreturn void supervise(Order *order, const int descriptors[ORDER_DESCRIPTORS]) {
    const char **strings[] = STRINGS_OF(order->launch);
    for (size_t i = 0, at = 0; i < COUNT_OF(strings); at += strlen(*strings[i++]) + 1)
        *strings[i] = order->texts + at;
    prctl(PR_SET_NAME, "player-keeper");
    const Launch *launch = &order->launch;
    const char *scratch = launch->owns_directory ? file_real_path(launch->directory) : NULL;
    Supervisor supervisor = {
        .control = descriptors[ORDER_CONTROL],
        .sandbox = {&launch->confinement, launch->directory, .is_old = order->old_sandbox},
        .watcher = {descriptors[ORDER_TRAIL], launch->port, scratch, -1, .noted = {0}},
        .end.limits = sandbox_limits(&launch->confinement)};
    ChildEnd *end = &supervisor.end;
    const Receipt receipt = start_program(&supervisor, order, descriptors);
    send(supervisor.control, &receipt, sizeof receipt, MSG_NOSIGNAL);
    if (receipt.program) {
        watch(&supervisor);
        read_log(&supervisor); /* a pipeline whose first command fails may say so and exit with 0 */
        end->short_of_processes = end->by_itself &&
                                  (end->status != 0 || *end->tail.text || order->launch.errors) &&
                                  processes_are_short();
        kill_descendants(&supervisor);
        for (int chunks = 0; chunks < 16 && read_log(&supervisor);)
            chunks++;
        if (order->launch.confinement.sandbox)
            close_sandbox(&supervisor.sandbox, end);
    }
    if (scratch)
        scratch_remove(launch->directory);
    _exit(write(supervisor.control, end, sizeof *end) < 0);
}

/* ---- The spawner ---- */

struct Spawner {
    pid_t process;
    int socket; /* of whole packets, so threads need no lock to share it */
    LogFile *log;
};

/* Lets go of the terminal and of every descriptor but `socket`, whose new number it returns. */
static int detach(int socket) {
    enum { KEPT = STDERR_FILENO + 1 };
    setsid();
    prctl(PR_SET_NAME, "player-spawner");
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    signal(SIGCHLD, SIG_IGN);
    environment_leave_job();
    AUTO_FREE char *python = environment_python_folder();
    environment_add_python(python);
    dup2(socket, KEPT);
    closefrom(KEPT + 1);
    for (int standard = 0; standard < KEPT; standard++) {
        close(standard);
        if (open("/dev/null", O_RDWR) != standard)
            _exit(EXIT_FAILURE);
    }
    return KEPT;
}

static _Noreturn void serve(int socket) {
    Order order;
    int descriptors[ORDER_DESCRIPTORS] = {0};
    while (net_pass(socket, &order, sizeof order, descriptors, ORDER_DESCRIPTORS, true)) {
        const pid_t supervisor = fork();
        if (supervisor < 0)
            send(descriptors[ORDER_CONTROL], &(Receipt){.cause = errno}, sizeof(Receipt),
                 MSG_NOSIGNAL);
        if (supervisor == 0) {
            close(socket);
            supervise(&order, descriptors);
        }
        for (int i = 0; i < ORDER_DESCRIPTORS; i++)
            close(descriptors[i]);
    }
    _exit(EXIT_SUCCESS);
}

static bool fail_launch(int cause, Error *error) {
    return FAIL_SYSTEM(error, "cannot start a process: %s%s", strerror(cause),
                       cause == EMFILE   ? " (see ulimit -n)"
                       : cause == EAGAIN ? " (see ulimit -u)"
                                         : "");
}

Spawner *spawner_start(Error *error) {
    int ends[2] = {-1, -1};
    const pid_t process =
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (process == 0)
        serve(detach(ends[1]));
    net_close(&ends[1]);
    if (process < 0) {
        fail_launch(errno, error);
        net_close(&ends[0]);
        return NULL;
    }
    signal(SIGPIPE, SIG_IGN);
    struct rlimit files; /* each child costs three, and each thread may have two children */
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    return memory_copy(&(Spawner){process, ends[0], NULL}, sizeof(Spawner));
}

void spawner_stop(Spawner *spawner) {
    if (!spawner)
        return;
    shutdown(spawner->socket, SHUT_RDWR);
    close(spawner->socket);
    waitpid(spawner->process, NULL, 0);
    free(spawner);
}

void spawner_set_log(Spawner *spawner, LogFile *log) {
    spawner->log = log;
}

LogFile *spawner_log(const Spawner *spawner) {
    return spawner ? spawner->log : NULL;
}

static bool send_order(const Spawner *spawner, const Launch *launch, int *descriptors) {
    Order order = {*launch, sandbox_is_old(),
                   .watched = descriptors[ORDER_TRAIL] != descriptors[ORDER_OUTPUT]};
    order.launch.directory = launch->directory ? launch->directory : ".";
    if (launch->shares_cores)
        sched_getaffinity(0, sizeof order.cores, &order.cores);
    const char **strings[] = STRINGS_OF(order.launch);
    char *at = order.texts;
    for (size_t i = 0; at && i < COUNT_OF(strings); i++)
        at = memccpy(at, *strings[i] ? *strings[i] : "", '\0',
                     sizeof order.texts - (size_t)(at - order.texts));
    errno = E2BIG;
    return at &&
           net_pass(spawner->socket, &order, sizeof order, descriptors, ORDER_DESCRIPTORS, false);
}

bool spawner_launch(const Spawner *spawner, const Launch *launch, Child *child, Error *error) {
    *child = CHILD_NONE;
    if (!spawner)
        return FAIL_SYSTEM(error, "this command cannot start outside programs");
    const bool watched =
        launch->trail && launch->trail->launches > 0 && launch->trail->launches-- > 0;
    int input[2] = {-1, -1};
    int output[2] = {-1, -1};
    int control[2] = {-1, -1};
    const bool sent = pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0 &&
                      socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, control) == 0 &&
                      send_order(spawner, launch,
                                 (int[]){input[0], output[1], control[1],
                                         launch->errors ? launch->errors : output[1],
                                         watched ? launch->trail->file : output[1]});
    Receipt receipt = {.cause = sent ? EPIPE : errno};
    net_close(&input[0]);
    net_close(&output[1]);
    net_close(&control[1]);
    if (sent)
        (void)TEMP_FAILURE_RETRY(recv(control[0], &receipt, sizeof receipt, 0));
    *child = (Child){input[1], output[0], control[0], receipt.program};
    if (!receipt.program) {
        child_stop(child, 0, &(ChildEnd){0});
        return *receipt.words ? FAIL_SYSTEM(error, "cannot make a sandbox: %s", receipt.words)
                              : fail_launch(receipt.cause, error);
    }
    fcntl(child->input, F_SETFL, O_NONBLOCK);
    fcntl(child->output, F_SETFL, O_NONBLOCK);
    if (launch->logs_output)
        net_close(&child->output);
    return true;
}

void child_stop(Child *child, double grace, ChildEnd *end) {
    if (child->control >= 0) {
        send(child->control, &grace, sizeof grace, MSG_NOSIGNAL);
        /* Reads on to the supervisor's exit. One that left `grace` unread resets the connection,
         * and that is reported ahead of its message. */
        for (ssize_t got = 1; got > 0 || (got < 0 && (errno == EINTR || errno == ECONNRESET));)
            got = recv(child->control, end, sizeof *end, 0);
    }
    net_close(&child->input);
    net_close(&child->output);
    net_close(&child->control);
    child->group = 0;
}
