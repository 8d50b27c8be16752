#include "process/net.h"

#include "base/clock.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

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

static struct addrinfo *resolve(const char *host, uint16_t port, Error *error) {
    char service[8];
    snprintf(service, sizeof service, "%u", port);
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *addresses = NULL;
    const int cause = getaddrinfo(host, service, &hints, &addresses);
    if (cause)
        error_set(error, ERROR_INPUT, "unknown host \"%.100s\": %s", host, gai_strerror(cause));
    return cause ? NULL : addresses;
}

static bool start_listening(int socket, const struct addrinfo *address) {
    turn_on(socket, SOL_SOCKET, SO_REUSEADDR);
    return bind(socket, address->ai_addr, address->ai_addrlen) == 0 &&
           listen(socket, SOMAXCONN) == 0;
}

static bool start_talking(int socket, const struct addrinfo *address) {
    turn_on(socket, IPPROTO_TCP, TCP_NODELAY);
    return connect(socket, address->ai_addr, address->ai_addrlen) == 0;
}

/* A socket on the first of the addresses that `start` can use. */
static int open_first(const struct addrinfo *address, int flags,
                      bool (*start)(int, const struct addrinfo *)) {
    for (; address; address = address->ai_next) {
        int opened = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | flags, 0);
        if (opened >= 0 && start(opened, address))
            return opened;
        net_close(&opened);
    }
    return -1;
}

static uint16_t port_of(int socket) {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } address = {.v6 = {0}};
    getsockname(socket, &address.any, &(socklen_t){sizeof address});
    return ntohs(address.any.sa_family == AF_INET ? address.v4.sin_port : address.v6.sin6_port);
}

int net_listen(const char *host, uint16_t *port, Error *error) {
    struct addrinfo *addresses = resolve(host, *port, error);
    if (!addresses)
        return -1;
    const int listener = open_first(addresses, SOCK_NONBLOCK, start_listening);
    if (listener < 0)
        error_set(error, ERROR_SYSTEM, "cannot listen on %s port %u: %s", host, *port,
                  strerror(errno));
    else
        *port = port_of(listener);
    freeaddrinfo(addresses);
    return listener;
}

int net_accept(int listener) {
    const int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (connection >= 0)
        turn_on(connection, IPPROTO_TCP, TCP_NODELAY);
    return connection;
}

int net_connect(const char *host, uint16_t port, double patience, Error *error) {
    struct addrinfo *addresses = resolve(host, port, error);
    if (!addresses)
        return -1;
    const double deadline = clock_seconds() + patience;
    int connection = -1;
    while ((connection = open_first(addresses, 0, start_talking)) < 0 && errno == ECONNREFUSED &&
           clock_seconds() < deadline)
        clock_sleep(0.05);
    if (connection < 0)
        error_set(error, ERROR_SYSTEM, "cannot connect to %s port %u: %s", host, port,
                  strerror(errno));
    freeaddrinfo(addresses);
    return connection;
}

bool net_ran_short(void) {
    return errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM;
}
