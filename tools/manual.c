/* Writes the manual page from the tables that the program itself runs on.
 *
 *     manual DATA_FOLDER DOC_FOLDER >arena.1 */
#include "base/str.h"
#include "base/version.h"
#include "cli/command.h"
#include "engine/game/registry.h"
#include "engine/referee/builtin.h"

#include <stdio.h>

/* Writes `text` so that roff takes it literally, in the font R, B or I. */
static void put(char font, const char *text) {
    printf("\\f%c\\&", font);
    for (; *text; text++) {
        if (*text == '\\')
            fputs("\\e", stdout);
        else if (*text == '-')
            fputs("\\-", stdout);
        else if (*text == '\'')
            fputs("\\(aq", stdout);
        else
            putchar(*text);
    }
    fputs("\\fR", stdout);
}

/* A tagged paragraph: `lead` and `name`, then `joint` and `value` unless that is NULL. */
static void put_item(const char *lead, const char *name, const char *joint, const char *value,
                     const char *text) {
    puts(".TP");
    put('B', lead);
    put('B', name);
    if (value) {
        put('R', joint);
        put('I', value);
    }
    putchar('\n');
    put('R', text);
    putchar('\n');
}

static void put_term(const char *term, const char *text) {
    put_item("", term, "", NULL, text);
}

static void put_introduction(void) {
    puts(".TH ARENA 1 \"\" \"arena " ARENA_VERSION "\" \"User Commands\"\n"
         ".nh\n.ad l\n"
         ".SH NAME\n"
         "arena \\- tell which game-playing strategy is stronger\n"
         ".SH SYNOPSIS\n"
         "\\fBarena \\-\\-game\\fI GAME\\fB \\-\\-a\\fI PLAYER\\fB \\-\\-b\\fI PLAYER\\fR "
         "[\\fIFLAGS\\fR]\n"
         ".br\n"
         "\\fBarena\\fI COMMAND\\fR [\\fIFLAGS\\fR]\n"
         ".SH DESCRIPTION\n"
         "arena plays strategies against each other, checks every move, stores the games in an\n"
         "SQLite database, and says who is stronger and how sure that is.\n"
         "Without a command it plays a \\fBmatch\\fR.\n"
         ".PP\n"
         "A game or a player is written \\fIname\\fR[\\fB:\\fIkey\\fB=\\fIvalue\\fB,\\fR...].\n"
         "Results go to standard output, and progress and warnings to standard error.\n"
         "Every command takes \\fB\\-\\-help\\fR, and \\fBarena \\-\\-version\\fR gives the "
         "version.");
}

static void put_foreign_flags(const Command *command) {
    printf(".PP\n%s are these flags of %s; the full manual has their values:\n", command->operands,
           command->name);
    for (size_t i = 0; command->foreign_flag_at(i); i++) {
        put('B', command->foreign_flag_at(i));
        putchar('\n');
    }
}

static void put_command(const Command *command) {
    printf(".SS arena %s %s\n", command->name, command->operands ? command->operands : "");
    put('R', command->summary);
    putchar('\n');
    if (command->foreign_flag_at)
        put_foreign_flags(command);
    Args args;
    args_start(command, &args);
    for (size_t i = 0; i < args.flag_count; i++) {
        const Flag *flag = &args.flags[i];
        if (args.headings[i])
            printf(".PP\n%s:\n", args.headings[i]);
        if (!str_equal(flag->name, "help"))
            put_item("--", flag->name, " ", flag->value,
                     flag->help ? flag->help : "the same, for this player");
    }
    puts(".PP\nExample:");
    put('B', command->example);
    putchar('\n');
}

static void put_choices(const char *const *choices) {
    for (size_t i = 0; choices && choices[i]; i++) {
        fputs(i == 0 ? "(" : choices[i + 1] ? ", " : " or ", stdout);
        put('B', choices[i]);
        if (!choices[i + 1])
            puts(")");
    }
}

static void put_options(const Option *options) {
    if (!options)
        return;
    puts(".RS");
    for (const Option *option = options; option->key; option++) {
        put_item("", option->key, "=", option->fallback ? option->fallback : "...", option->help);
        put_choices(option->choices);
    }
    puts(".RE");
}

static void put_games_and_players(void) {
    puts(".SH GAMES\nOptions are shown with their defaults.");
    for (const Game *const *game = game_registry; *game; game++) {
        put_term((*game)->name, (*game)->summary);
        put_options((*game)->options);
    }
    put_item("", "cmd", ":", "COMMAND", "your own game, as a program in any language");
    put_item("", "plugin", ":", "PATH", "your own game, as a shared library");
    puts(".SH PLAYERS");
    for (const Strategy *const *entry = strategy_registry; *entry; entry++) {
        const Strategy *strategy = *entry;
        put_item("", strategy->name, ":", strategy->argument, strategy->summary);
        if (strategy->game)
            printf("(%s only)\n", strategy->game);
        put_options(strategy->options);
    }
    puts(".PP\nStrategies also take:");
    put_item("", noise_option.key, "=", "P", noise_option.help);
}

static void put_status(Status status, const char *meaning) {
    printf(".TP\n.B %d\n%s\n", status, meaning);
}

static void put_surroundings(const char *data_folder, const char *doc_folder) {
    puts(".SH EXIT STATUS");
    put_status(STATUS_DONE, "done; for a test, passed");
    put_status(STATUS_FAILED, "a test failed");
    put_status(STATUS_USAGE, "bad usage or bad input; nothing was run or stored");
    put_status(STATUS_UNDECIDED, "a test is undecided at its game limit");
    put_status(STATUS_FAULT, "could not finish: disk, database, or a player that does not start");
    put_status(STATUS_SKIP, "only with \\-\\-bisect: git is to skip this commit");
    put_status(STATUS_ABORT, "only with \\-\\-bisect: git is to stop the search");
    put_status(STATUS_INTERRUPTED, "interrupted; finished games are stored");
    puts(".SH ENVIRONMENT");
    put_term("ARENA_DB", "the database, unless --db is given");
    put_term("ARENA_CACHE", "where players are built; else arena under XDG_CACHE_HOME or ~/.cache");
    put_term("ARENA_GAME", "the game that bot and turn play, unless --game is given");
    put_term("ARENA_GAME_DIR", "the folder of that game, if it is a user's own");
    put_term("XDG_STATE_HOME",
             "holds arena/played, the runs of your own games that need no --trust");
    put_term("ARENA_GNUBG", "the GNU Backgammon program to use");
    put_term("ARENA_LOCK_WAIT", "how long to wait for a database that is locked");
    put_term("OMP_NUM_THREADS", "how many threads to play on, unless --threads is given");
    put_term("NO_COLOR", "turns colour off");
    puts(".SH FILES");
    put_term("results/arena.db", "the default database");
    put_item(data_folder, "/configs", "", NULL, "ready suites, for arena run and arena gate");
    put_item(data_folder, "/examples", "", NULL, "players and games to copy, in Python and C");
    put_item(data_folder, "/python", "", NULL, "the Python package, for PYTHONPATH");
    put_term(doc_folder, "the full manual; start with README.md");
    puts(".SH SEE ALSO\n.BR sqlite3 (1),\n.BR gnuplot (1),\n.BR gnubg (6)");
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: manual DATA_FOLDER DOC_FOLDER\n", stderr);
        return STATUS_USAGE;
    }
    put_introduction();
    puts(".SH COMMANDS");
    for (const Command *const *command = command_registry; *command; command++)
        put_command(*command);
    put_games_and_players();
    put_surroundings(argv[1], argv[2]);
    return fflush(stdout) == 0 && !ferror(stdout) ? STATUS_DONE : STATUS_FAULT;
}
