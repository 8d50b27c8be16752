#include "process/net.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/number.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <stdalign.h>
#include <sys/socket.h>
#include <sys/un.h>

void net_close(int *descriptor) {
    const int cause = errno;
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
    errno = cause;
}

static void turn_on(int socket, int level, int option) {
    setsockopt(socket, level, option, &(int){1}, sizeof(int));
}

static int open_one(const struct addrinfo *address, bool listens) {
    int opened =
        socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | (listens ? SOCK_NONBLOCK : 0), 0);
    if (opened < 0)
        return -1;
    listens ? turn_on(opened, SOL_SOCKET, SO_REUSEADDR) : turn_on(opened, IPPROTO_TCP, TCP_NODELAY);
    if (listens ? bind(opened, address->ai_addr, address->ai_addrlen) != 0 ||
                      listen(opened, SOMAXCONN) != 0
                : connect(opened, address->ai_addr, address->ai_addrlen) != 0)
        net_close(&opened);
    return opened;
}

/* A socket on the first of the addresses that can be used. */
static int open_patiently(const struct addrinfo *addresses, bool listens, double patience) {
    int opened = -1;
    for (const double deadline = clock_seconds() + patience;; clock_sleep(0.05)) {
        for (const struct addrinfo *at = addresses; at && opened < 0; at = at->ai_next)
            opened = open_one(at, listens);
        if (opened >= 0 || errno != ECONNREFUSED || clock_seconds() >= deadline ||
            interrupt_requested())
            return opened;
    }
}

static int open_socket(const char *host, uint16_t port, bool listens, double patience,
                       Error *error) {

    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *addresses = NULL;
    const int cause = getaddrinfo(host, phrase_format("%u", port).text, &hints, &addresses);
    if (cause) {
        error_set(error, ERROR_INPUT, "unknown host \"%.100s\": %s", host, gai_strerror(cause));
        return -1;
    }
    const int opened = open_patiently(addresses, listens, patience);
    if (opened < 0)
        error_set(error, ERROR_SYSTEM, "cannot %s %s port %u: %s",
                  listens ? "listen on" : "connect to", host, port, strerror(errno));
    freeaddrinfo(addresses);
    return opened;
}

int net_connect(const char *host, uint16_t port, double patience, Error *error) {
    return open_socket(host, port, false, patience, error);
}

static int connect_to_path(const char *path, double patience, Error *error) {
    struct sockaddr_un local = {.sun_family = AF_UNIX};
    str_fit(local.sun_path, sizeof local.sun_path, path);
    const struct addrinfo address = {
        .ai_family = AF_UNIX, .ai_addr = (struct sockaddr *)&local, .ai_addrlen = sizeof local};
    errno = ENAMETOOLONG;
    const int opened =
        str_equal(local.sun_path, path) ? open_patiently(&address, false, patience) : -1;
    if (opened < 0)
        error_set(error, ERROR_SYSTEM, "cannot connect to %.300s: %s", path, strerror(errno));
    return opened;
}

int net_connect_to(const char *address, const char *directory, double patience, Error *error) {
    AUTO_FREE char *copy = str_copy(address);
    char *colon = strrchr(copy, ':');
    if (strchr(address, '/') || (!colon && address[strspn(address, "0123456789")])) {
        AUTO_FREE char *path = file_path_in(directory, address);
        return connect_to_path(path, patience, error);
    }
    if (colon)
        *colon = '\0';
    char *rest = copy + (*copy == '[');
    const char *host = colon && *copy ? strsep(&rest, "]") : NET_LOOPBACK;
    int64_t port = 0;
    const bool ok = number_parse_integer(colon ? colon + 1 : copy, 1, UINT16_MAX, &port, error) ||
                    FAIL_WITHIN(error, "\"%.100s\" is not HOST:PORT: ", address);
    return ok ? net_connect(host, (uint16_t)port, patience, error) : -1;
}

int net_listen(const char *host, uint16_t *port, Error *error) {
    const int listener = open_socket(host, *port, true, 0, error);
    struct sockaddr_in6 address = {0}; /* its port lies where that of IPv4 does */
    if (listener >= 0 &&
        getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0)
        *port = ntohs(address.sin6_port);
    return listener;
}

int net_accept(int listener) {
    const int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (connection >= 0)
        turn_on(connection, IPPROTO_TCP, TCP_NODELAY);
    return connection;
}

bool net_ran_short(void) {
    return errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM;
}

bool net_pass(int socket, void *bytes, size_t size, int *descriptors, size_t count, bool receives) {
    alignas(struct cmsghdr) char rights[CMSG_SPACE(NET_DESCRIPTORS_MAX * sizeof(int))] = "";
    const struct cmsghdr header = {CMSG_LEN(count * sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
    memcpy(rights, &header, sizeof header);
    memcpy(rights + CMSG_LEN(0), descriptors, count * sizeof(int));
    struct msghdr message = {.msg_iov = &(struct iovec){bytes, size},
                             .msg_iovlen = 1,
                             .msg_control = rights,
                             .msg_controllen = CMSG_SPACE(count * sizeof(int))};
    const ssize_t passed =
        receives ? recvmsg(socket, &message, 0) : sendmsg(socket, &message, MSG_NOSIGNAL);
    memcpy(descriptors, rights + CMSG_LEN(0), count * sizeof(int));
    return passed > 0 && !(message.msg_flags & MSG_CTRUNC);
}
