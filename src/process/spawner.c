#include "process/spawner.h"

#include "base/str.h"
#include "process/environment.h"
#include "process/net.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdalign.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

struct Spawner {
    pid_t process;
    int socket; /* of whole packets, so threads need no lock to share it */
    LogFile *log;
};

/* An Order and its descriptors, laid out for sendmsg and recvmsg. */
typedef struct {
    Order order;
    alignas(struct cmsghdr) char rights[CMSG_SPACE(ORDER_DESCRIPTORS * sizeof(int))];
    struct iovec body;
    struct msghdr header;
} Packet;

static void packet_init(Packet *packet) {
    memset(packet, 0, sizeof *packet);
    packet->body = (struct iovec){&packet->order, sizeof packet->order};
    packet->header = (struct msghdr){.msg_iov = &packet->body,
                                     .msg_iovlen = 1,
                                     .msg_control = packet->rights,
                                     .msg_controllen = sizeof packet->rights};
}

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
    for (;;) {
        Packet packet;
        packet_init(&packet);
        const bool received = recvmsg(socket, &packet.header, 0) > 0;
        const struct cmsghdr *rights = CMSG_FIRSTHDR(&packet.header);
        if (!received || !rights || packet.header.msg_flags & MSG_CTRUNC)
            _exit(EXIT_SUCCESS);
        int descriptors[ORDER_DESCRIPTORS];
        memcpy(descriptors, packet.rights + CMSG_LEN(0), sizeof descriptors);
        const pid_t supervisor = fork();
        if (supervisor < 0)
            send(descriptors[ORDER_CONTROL], &(Receipt){.cause = errno}, sizeof(Receipt),
                 MSG_NOSIGNAL);
        if (supervisor == 0) {
            close(socket);
            packet.order.confinement.shown = packet.order.shown;
            supervisor_run(&packet.order, descriptors);
        }
        for (int i = 0; i < ORDER_DESCRIPTORS; i++)
            close(descriptors[i]);
    }
}

/* Each child costs three descriptors, and each thread may have two children. */
static void allow_many_descriptors(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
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
    allow_many_descriptors();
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

static bool send_order(const Spawner *spawner, const Launch *launch, const int *descriptors) {
    Packet packet;
    packet_init(&packet);
    Order *order = &packet.order;
    order->owns_directory = launch->owns_directory;
    order->logs_output = launch->logs_output;
    if (launch->shares_cores)
        sched_getaffinity(0, sizeof order->cores, &order->cores);
    order->has_errors = launch->errors != 0;
    order->old_sandbox = sandbox_is_old();
    order->confinement = launch->confinement;
    str_fit(order->shown, sizeof order->shown,
            launch->confinement.shown ? launch->confinement.shown : "");
    str_fit(order->game, sizeof order->game, launch->game);
    str_fit(order->game_directory, sizeof order->game_directory,
            launch->game_directory ? launch->game_directory : "");
    str_fit(order->directory, sizeof order->directory, launch->directory ? launch->directory : ".");
    str_fit(order->command, sizeof order->command, launch->command);
    const size_t size = ORDER_DESCRIPTORS * sizeof *descriptors;
    const struct cmsghdr rights = {
        .cmsg_len = CMSG_LEN(size), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(packet.rights, &rights, sizeof rights);
    memcpy(packet.rights + CMSG_LEN(0), descriptors, size);
    return sendmsg(spawner->socket, &packet.header, MSG_NOSIGNAL) > 0;
}

static bool await_receipt(Child *child, Error *error) {
    Receipt receipt = {.cause = EPIPE};
    while (recv(child->control, &receipt, sizeof receipt, 0) < 0 && errno == EINTR)
        continue;
    child->group = receipt.program;
    if (*receipt.words)
        return FAIL_SYSTEM(error, "cannot make a sandbox: %s", receipt.words);
    return receipt.program > 0 || fail_launch(receipt.cause, error);
}

bool spawner_launch(const Spawner *spawner, const Launch *launch, Child *child, Error *error) {
    *child = CHILD_NONE;
    if (!spawner)
        return FAIL_SYSTEM(error, "this command cannot start outside programs");
    int input[2] = {-1, -1};
    int output[2] = {-1, -1};
    int control[2] = {-1, -1};
    const bool sent = (pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0 &&
                       socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, control) == 0 &&
                       send_order(spawner, launch,
                                  (int[]){input[0], output[1], control[1],
                                          launch->errors ? launch->errors : output[1]})) ||
                      fail_launch(errno, error);
    net_close(&input[0]);
    net_close(&output[1]);
    net_close(&control[1]);
    *child = (Child){input[1], output[0], control[0], 0};
    if (!sent || !await_receipt(child, error)) {
        child_stop(child, 0, &(ChildEnd){0});
        return false;
    }
    fcntl(child->input, F_SETFL, O_NONBLOCK);
    fcntl(child->output, F_SETFL, O_NONBLOCK);
    if (launch->logs_output)
        net_close(&child->output);
    return true;
}

void child_stop(Child *child, double grace, ChildEnd *end) {
    net_close(&child->input);
    if (child->control >= 0) {
        send(child->control, &grace, sizeof grace, MSG_NOSIGNAL);
        /* Reads on to the supervisor's exit. One that left `grace` unread resets the connection,
         * and that is reported ahead of its message. */
        for (ssize_t got = 1; got > 0 || (got < 0 && (errno == EINTR || errno == ECONNRESET));)
            got = recv(child->control, end, sizeof *end, 0);
    }
    net_close(&child->output);
    net_close(&child->control);
    child->group = 0;
}
