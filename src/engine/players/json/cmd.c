/* `cmd:COMMAND`: a program that speaks the protocol on its stdin and stdout. */
#include "engine/players/json/json_player.h"
#include "engine/players/shell.h"

static bool cmd_open(ExternalPlayer *self, Violation *violation) {
    return external_player_launch(self, (Launch){.command = self->base.entrant->argument},
                                  violation);
}

static Player *cmd_create(const Entrant *entrant, Error *error) {
    return json_player_new(entrant, cmd_open);
}

const Strategy cmd_strategy = {
    .name = "cmd",
    .summary = "a program in any language, speaking JSON lines on stdin and stdout",
    .argument = "COMMAND",
    .outside = true,
    .separate = true,
    .takes_options = true,
    .inspect = shell_inspect,
    .create = cmd_create,
};
