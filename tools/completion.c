/* Writes the shell function that tells completion.bash the program's words. */
#include "base/str.h"
#include "bench/export/exporter.h"
#include "cli/command.h"
#include "engine/game/registry.h"
#include "engine/referee/builtin.h"

#include <stdio.h>

static void begin(const char *topic, const char *name) {
    printf("    '%s%s') echo '", topic, name);
}

static void end(void) {
    puts("' ;;");
}

static void put_command(const Command *command) {
    Args args;
    args_start(command, &args);
    const Flag *last = &args.flags[args.flag_count - 1];
    begin("flags ", command->name);
    for (size_t i = 0; command->foreign_flag_at && command->foreign_flag_at(i); i++)
        printf("%s ", command->foreign_flag_at(i));
    for (const Flag *flag = args.flags; flag <= last; flag++)
        printf("--%s%s", flag->name, flag < last ? " " : "");
    end();
    for (const Flag *flag = args.flags; flag <= last; flag++)
        if (flag->value)
            printf("    'value %s --%s') echo '%s' ;;\n", command->name, flag->name, flag->value);
    if (command->operands) {
        begin("operands ", command->name);
        fputs(command->operands, stdout);
        end();
    }
}

static void put_values(const char *name, const Option *option) {
    if (option->type != OPTION_CHOICE && option->type != OPTION_SWITCH)
        return;
    printf("    'values %s %s') echo '", name, option->key);
    if (option->type == OPTION_SWITCH)
        fputs("on off", stdout);
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        printf("%s ", *choice);
    end();
}

static void put_options(const char *name, const Option *options, const Option *extra) {
    begin("options ", name);
    for (const Option *option = options; option && option->key; option++)
        printf("%s= ", option->key);
    if (extra)
        printf("%s=", extra->key);
    end();
    for (const Option *option = options; option && option->key; option++)
        put_values(name, option);
}

static void put_names(void) {
    begin("commands", "");
    for (const Command *const *command = command_registry; *command; command++)
        printf("%s ", (*command)->name);
    end();
    begin("GAME", "");
    for (const Game *const *game = game_registry; *game; game++)
        printf("%s ", (*game)->name);
    fputs("cmd: plugin:", stdout);
    end();
    begin("FORMAT", "");
    fputs("csv jsonl", stdout);
    for (size_t i = 0; records_format_at(i); i++)
        printf(" %s", records_format_at(i)->name);
    end();
    begin("PLAYER", "");
    for (const Strategy *const *strategy = strategy_registry; *strategy; strategy++)
        printf("%s%s ", (*strategy)->name, (*strategy)->argument ? ":" : "");
    end();
}

int main(void) {
    puts("\n_arena_words() {\n    case $* in");
    put_names();
    for (const Command *const *command = command_registry; *command; command++)
        put_command(*command);
    for (const Game *const *game = game_registry; *game; game++)
        put_options((*game)->name, (*game)->options, NULL);
    for (const Strategy *const *strategy = strategy_registry; *strategy; strategy++)
        if (!(*strategy)->argument)
            put_options((*strategy)->name, (*strategy)->options, &noise_option);
    puts("    esac\n}");
    return fflush(stdout) == 0 && !ferror(stdout) ? STATUS_DONE : STATUS_FAULT;
}
