/* `remote:NAME`: how stored results speak of a client of `arena host`. It can be inspected, as
 * planning and replaying a run need, but only the host has its connection. */
#include "classroom/classroom.h"
#include "engine/game/registry.h"

static bool remote_prepare(Entrant *entrant, Error *error) {
    return FAIL_INPUT(error,
                      "\"%.100s\" stands for a client of arena host, which arena cannot start; "
                      "use tcp:COMMAND",
                      entrant->spec);
}

static Player *remote_create(const Entrant *entrant, Error *error) {
    error_set(error, ERROR_SYSTEM, "its connection is gone");
    return NULL;
}

static const Strategy remote_strategy = {
    .name = "remote",
    .summary = "a client of arena host, in stored results only",
    .argument = "NAME",
    .outside = true,
    .separate = true,
    .prepare = remote_prepare,
    .create = remote_create,
};

const Module classroom_module = {.strategies = {&remote_strategy},
                                 .commands = {&host_command, &referee_command}};
