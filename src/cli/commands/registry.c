#include "cli/command.h"

/* In the order that --help lists them. */
/* clang-format off */
#define EACH_COMMAND(COMMAND) \
    COMMAND(match) \
    COMMAND(run) \
    COMMAND(resume) \
    COMMAND(fastchess) \
    COMMAND(gate) \
    COMMAND(analyse) \
    COMMAND(tune) \
    COMMAND(train) \
    COMMAND(standings) \
    COMMAND(report) \
    COMMAND(runs) \
    COMMAND(games) \
    COMMAND(replay) \
    COMMAND(export) \
    COMMAND(merge) \
    COMMAND(delete) \
    COMMAND(list) \
    COMMAND(play) \
    COMMAND(moves) \
    COMMAND(perft) \
    COMMAND(verify) \
    COMMAND(bench) \
    COMMAND(bot) \
    COMMAND(host) \
    COMMAND(referee) \
    COMMAND(turn)
/* clang-format on */

#define DECLARE(name) extern const Command name##_command;
EACH_COMMAND(DECLARE)

#define LIST(name) &name##_command,
const Command *const command_registry[] = {EACH_COMMAND(LIST) NULL};

const CommandGroup command_groups[] = {
    {"To compare players", &match_command},
    {"To improve a player", &gate_command},
    {"To see the results", &standings_command},
    {"To look after the database", &export_command},
    {"To try out a game or a player", &list_command},
    {"To serve other programs", &bot_command},
    {0},
};
