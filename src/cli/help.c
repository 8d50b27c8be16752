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

/* One line stands for the forms of the settings that are also for both players at once. */
static void add_forms_for_one(const Args *args, Table *table) {
    AUTO(Text) names = {0};
    for (size_t i = 0; i < args->settings.count; i++) {
        const SettingForm *form = &args->settings.items[i];
        if (form->role == ROLE_A && !form->help)
            text_format(&names, "%s%s", names.bytes ? ", " : "", form->setting->name);
    }
    if (names.bytes)
        table_cells(table, args->command->settings == IN_GATE ? "--new-X, --old-X" : "--a-X, --b-X",
                    "--X for that player alone, where X is one of these:", "", names.bytes);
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
        const SettingForm *form = setting_find(&args->settings, flag->name);
        const Phrase twin =
            form && form->role == ROLE_A ? phrase_format(", --%s", form[1].name) : (Phrase){""};
        if (flag->help)
            table_cells(
                &table,
                phrase_format("--%s%s %s", flag->name, twin.text, flag->value ? flag->value : "")
                    .text,
                flag->help);
    }
    add_forms_for_one(args, &table);
    table_print(&table, "  ");
    if (command->foreign_flag_at)
        print_foreign_flags(command);
    printf("\nexample: %s\n", command->example);
}
