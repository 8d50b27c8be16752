/* `tcp:COMMAND`: a program that reads an address on stdin, and speaks the protocol there. */
#include "engine/remote/net.h"
#include "engine/remote/peer.h"
#include "engine/remote/shell.h"

static int try_accept(const void *listener) {
    return net_accept(*(const int *)listener);
}

static bool tcp_open(Outsider *self, Violation *violation) {
    Error error;
    uint16_t port = 0;
    int listener = net_listen(NET_LOOPBACK, &port, &error);
    if (listener < 0)
        return FAIL_VIOLATION(violation, CAUSE_SHORTAGE, "%.500s", error.message);
    text_format(&self->message, "{\"host\":\"" NET_LOOPBACK "\",\"port\":%u}\n", port);
    const Launch launch = {.command = self->base.entrant->argument, .logs_output = true};
    const bool connected = outsider_launch(self, launch, violation) &&
                           outsider_send_all(self, "read its address", violation) &&
                           link_connect(&self->link, try_accept, &listener, listener, violation);
    net_close(&listener);
    return connected;
}

static Player *tcp_create(const Entrant *entrant, Error *error) {
    return peer_new(entrant, tcp_open);
}

const Strategy tcp_strategy = {
    .name = "tcp",
    .summary = "a program that reads a host and port on stdin, and plays over TCP",
    .argument = "COMMAND",
    .outside = true,
    .inspect = shell_inspect,
    .create = tcp_create,
};
