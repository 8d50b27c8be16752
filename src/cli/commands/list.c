#include "base/table.h"
#include "cli/command.h"
#include "cli/print.h"
#include "engine/game/registry.h"
#include "engine/referee/builtin.h"

static json_t *options_json(const Option *options) {
    json_t *list = json_array();
    for (const Option *option = options; option && option->key; option++)
        json_array_append_new(list, json_pack("{ss ss? ss}", "key", option->key, "default",
                                              option->fallback, "help", option->help));
    return list;
}

static void print_as_json(void) {
    json_t *games = json_array();
    for (const Game *const *game = game_registry; *game; game++)
        json_array_append_new(games, json_pack("{ss ss so}", "name", (*game)->name, "summary",
                                               (*game)->summary, "options",
                                               options_json((*game)->options)));
    json_t *players = json_array();
    for (const Strategy *const *entry = strategy_registry; *entry; entry++) {
        const Strategy *strategy = *entry;
        json_array_append_new(players, json_pack("{ss ss ss? ss? so}", "name", strategy->name,
                                                 "summary", strategy->summary, "game",
                                                 strategy->game, "argument", strategy->argument,
                                                 "options", options_json(strategy->options)));
    }
    print_json(json_pack("{so so}", "games", games, "players", players));
}

static void add_options(Table *table, const Option *options) {
    for (const Option *option = options; option && option->key; option++) {
        table_cell(table, "  %s=%s", option->key, option->fallback ? option->fallback : "...");
        table_cell(table, "  %s", option->help);
    }
}

static void print_tables(void) {
    print_styled(STYLE_BOLD, "Games");
    AUTO(Table) table = table_new("|");
    for (const Game *const *game = game_registry; *game; game++) {
        table_cells(&table, (*game)->name, (*game)->summary);
        add_options(&table, (*game)->options);
    }
    table_cells(&table, "cmd:COMMAND", "your own game, as a program in any language");
    table_cells(&table, "plugin:PATH", "your own game, as a shared library");
    table_print(&table, "  ");
    putchar('\n');
    print_styled(STYLE_BOLD, "Players");
    for (const Strategy *const *entry = strategy_registry; *entry; entry++) {
        const Strategy *strategy = *entry;
        table_cell(&table, "%s%s%s", strategy->name, strategy->argument ? ":" : "",
                   strategy->argument ? strategy->argument : "");
        table_cell(&table, "%s%s%s", strategy->game ? strategy->game : "",
                   strategy->game ? ": " : "", strategy->summary);
        add_options(&table, strategy->options);
    }
    table_print(&table, "  ");
    puts("\nWrite options as name:key=value,...; those shown are the defaults.");
    print_line("Strategies also take %s=P, %s.", noise_option.key, noise_option.help);
}

static Status list_run(const Args *args, Error *error) {
    (args_has(args, "json") ? print_as_json : print_tables)();
    return STATUS_DONE;
}

const Command list_command = {
    .name = "list",
    .group = TO_TRY,
    .summary = "show the games and the players, with their options",
    .example = "arena list",
    .flags = {(const Flag[]){FLAG_JSON, {0}}},
    .run = list_run,
};
