/* `cmd:COMMAND`: a program that speaks the protocol on its stdin and stdout. */
#include "engine/remote/peer.h"
#include "engine/remote/shell.h"

static bool cmd_open(Outsider *self, Violation *violation) {
    return outsider_launch(self, (Launch){.command = self->base.entrant->argument}, violation);
}

static Player *cmd_create(const Entrant *entrant, Error *error) {
    return peer_new(entrant, cmd_open);
}

const Strategy cmd_strategy = {
    .name = "cmd",
    .summary = "a program in any language, speaking JSON lines on stdin and stdout",
    .argument = "COMMAND",
    .outside = true,
    .inspect = shell_inspect,
    .create = cmd_create,
};
