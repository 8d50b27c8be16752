#include "cli/command.h"

/* In the order that --help lists them. */
/* clang-format off */
#define EACH_COMMAND(COMMAND) \
    COMMAND(match) \
    COMMAND(run) \
    COMMAND(gate) \
    COMMAND(resume) \
    COMMAND(fastchess) \
    COMMAND(standings) \
    COMMAND(report) \
    COMMAND(runs) \
    COMMAND(games) \
    COMMAND(replay) \
    COMMAND(analyse) \
    COMMAND(export) \
    COMMAND(merge) \
    COMMAND(delete) \
    COMMAND(list) \
    COMMAND(moves) \
    COMMAND(perft) \
    COMMAND(train) \
    COMMAND(verify) \
    COMMAND(bench) \
    COMMAND(play) \
    COMMAND(host) \
    COMMAND(bot) \
    COMMAND(referee) \
    COMMAND(turn)
/* clang-format on */

#define DECLARE(name) extern const Command name##_command;
EACH_COMMAND(DECLARE)

#define LIST(name) &name##_command,
const Command *const command_registry[] = {EACH_COMMAND(LIST) NULL};
