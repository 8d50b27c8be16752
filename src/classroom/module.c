#include "cli/command.h"
#include "engine/game/registry.h"
#include "engine/referee/strategy.h"

extern const Strategy remote_strategy;
extern const Command host_command, referee_command, turn_command;

const Module classroom_module = {.strategies = {&remote_strategy},
                                 .commands = {&host_command, &referee_command, &turn_command}};
