#include "engine/game/registry.h"
#include "cli/command.h"

/* Under each heading of --help, they come in this order. */
/* clang-format off */
#define EACH_COMMAND(X) \
    X(match) X(run) X(resume) X(gate) X(analyse) X(tune) \
    X(standings) X(report) X(runs) X(games) X(replay) X(export) X(merge) X(delete) \
    X(list) X(play) X(moves) X(perft) X(verify) X(bench) X(bot) X(turn)

#define DECLARE(name) extern const Command name##_command;
#define LIST(name) &name##_command,
EACH_COMMAND(DECLARE)
static const Command *const general[] = {EACH_COMMAND(LIST) NULL};
/* clang-format on */

const Command *command_registry[COUNT_OF(general) + MODULES_MAX * MODULE_PARTS_MAX];

static void add(const Command *const *commands, CommandGroup group, size_t *count) {
    for (; *commands; commands++)
        if ((*commands)->group == group)
            command_registry[(*count)++] = *commands;
}

__attribute__((constructor)) static void list_commands(void) {
    size_t count = 0;
    for (CommandGroup group = 0; group < COMMAND_GROUPS; group++) {
        add(general, group, &count);
        for (const Module *const *module = modules; *module; module++)
            add((*module)->commands, group, &count);
    }
}
