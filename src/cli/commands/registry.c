#include "engine/game/registry.h"
#include "cli/command.h"

extern const Command match_command, run_command, resume_command, gate_command, analyse_command,
    tune_command, standings_command, report_command, runs_command, games_command, replay_command,
    export_command, merge_command, delete_command, list_command, play_command, moves_command,
    perft_command, verify_command, bench_command, bot_command, turn_command;

static const Command *const general[] = {&match_command,
                                         &run_command,
                                         &resume_command,
                                         &gate_command,
                                         &analyse_command,
                                         &tune_command,
                                         &standings_command,
                                         &report_command,
                                         &runs_command,
                                         &games_command,
                                         &replay_command,
                                         &export_command,
                                         &merge_command,
                                         &delete_command,
                                         &list_command,
                                         &play_command,
                                         &moves_command,
                                         &perft_command,
                                         &verify_command,
                                         &bench_command,
                                         &bot_command,
                                         &turn_command,
                                         NULL};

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
