#include "base/table.h"
#include "cli/command.h"

void help_print_overview(void) {
    puts("arena tells you which game-playing strategy is stronger, and whether a change made it\n"
         "weaker.\n\n"
         "usage: arena --game GAME --a PLAYER --b PLAYER [FLAGS]    (the same as arena match)\n"
         "       arena COMMAND [FLAGS]");
    static const char *const headings[COMMAND_GROUPS] = {
        "To compare players",         "To improve a player",           "To see the results",
        "To look after the database", "To try out a game or a player", "To serve other programs"};
    for (const Command *const *command = command_registry; *command; command++) {
        if (command == command_registry || (*command)->group != command[-1]->group)
            printf("\n%s:\n", headings[(*command)->group]);
        printf("  %-10s %s\n", (*command)->name, (*command)->summary);
    }
    puts("\nexample: arena --game connect-four --a random --b greedy --n 10000\n\n"
         "arena COMMAND --help explains a command, and arena --version gives the version.\n"
         "The manual starts at README.md, which is installed in share/doc/arena.");
}

static void print_foreign_flags(const Command *command) {
    enum { FLAGS_A_LINE = 7 };
    printf("\n%s are these flags of %s:", command->operands, command->name);
    for (size_t i = 0; command->foreign_flag_at(i); i++)
        printf("%s%s", i % FLAGS_A_LINE ? " " : "\n  ", command->foreign_flag_at(i));
    putchar('\n');
}

void help_print_command(const Args *args) {
    const Command *command = args->command;
    printf("arena %s: %s\n\nusage: arena %s%s%s [FLAGS]\n\n", command->name, command->summary,
           command->name, command->operands ? " " : "", command->operands ? command->operands : "");
    AUTO(Table) table = table_new("|");
    for (size_t i = 0; i < args->flag_count; i++) {
        const Flag *flag = &args->flags[i];
        if (args->headings[i]) {
            table_print(&table, "  ");
            printf("\n%s:\n", args->headings[i]);
        }
        table_cell(&table, "--%s %s", flag->name, flag->value ? flag->value : "");
        table_cell(&table, "%s", flag->help);
    }
    table_print(&table, "  ");
    if (command->foreign_flag_at)
        print_foreign_flags(command);
    printf("\nexample: %s\n", command->example);
}
