/* `tcp:COMMAND`: a program that reads an address on stdin, and speaks the protocol there. */
#include "engine/players/json/json_player.h"
#include "engine/players/shell.h"
#include "process/net.h"

static int try_accept(const void *listener) {
    return net_accept(*(const int *)listener);
}

static bool tcp_open(ExternalPlayer *self, Violation *violation) {
    Error error;
    uint16_t port = 0;
    int listener = net_listen(NET_LOOPBACK, &port, &error);
    if (listener < 0)
        return FAIL_VIOLATION(violation, CAUSE_SHORTAGE, "%.500s", error.message);
    text_format(&self->message, "{\"host\":\"" NET_LOOPBACK "\",\"port\":%u}\n", port);
    const Launch launch = {.command = self->base.entrant->argument, .logs_output = true};
    const bool connected = external_player_launch(self, launch, violation) &&
                           external_player_send_all(self, "read its address", violation) &&
                           link_connect(&self->link, try_accept, &listener, listener, violation);
    net_close(&listener);
    return connected;
}

static Player *tcp_create(const Entrant *entrant, Error *error) {
    return json_player_new(entrant, tcp_open);
}

const Strategy tcp_strategy = {
    .name = "tcp",
    .summary = "a program that reads a host and port on stdin, and plays over TCP",
    .argument = "COMMAND",
    .outside = true,
    .separate = true,
    .networked = true,
    .takes_options = true,
    .inspect = shell_inspect,
    .create = tcp_create,
};
