#include "base/str.h"
#include "base/suggest.h"
#include "base/version.h"
#include "bench/match/builder.h"
#include "cli/bisect.h"
#include "cli/command.h"
#include "cli/flags/log_flag.h"
#include "cli/flags/runner_flags.h"
#include "cli/help.h"
#include "cli/output.h"
#include "cli/startup.h"
#include "process/spawner.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const Command *find_command(const char *name, Error *error) {
    Suggestion suggestion = {.typed = name};
    for (const Command *const *command = command_registry; *command; command++) {
        if (str_same_name(name, (*command)->name))
            return *command;
        suggest_offer(&suggestion, (*command)->name);
    }
    error_set(error, ERROR_INPUT, "unknown command \"%.60s\"", name);
    suggest_hint(&suggestion, error);
    return NULL;
}

static Status run_command(Args *args, Error *error) {
    if (!log_flag_open(args, error))
        return status_of(error);
    return args->command->spreads ? runner_flags_spread(args, error)
                                  : args->command->run(args, error);
}

static Status dispatch(int argc, char **argv, Args *args, Error *error) {
    const char *first = argc > 1 ? argv[1] : "--help";
    const bool wants_help = str_equal(first, "help");
    if (str_equal(first, "--help") || str_equal(first, "-h") || (wants_help && argc == 2)) {
        help_print_overview();
        return argc > 1 ? STATUS_DONE : STATUS_USAGE;
    }
    if (str_equal(first, "--version")) {
        puts("arena " ARENA_VERSION);
        return STATUS_DONE;
    }
    const bool named = first[0] != '-';
    const Command *command = find_command(named ? argv[1 + wants_help] : "match", error);
    if (!command)
        return status_of(error);
    if (wants_help)
        args_parse(command, 1, argv, args, &(Error){0});
    else if (!args_parse(command, argc - named, argv + named, args, error))
        return status_of(error);
    if (wants_help || args_has(args, "help")) {
        help_print_command(args);
        return STATUS_DONE;
    }
    if (command->seats_players && !(args->spawner = spawner_start(error)))
        return status_of(error);
    args->loader = game_loader_new(args->spawner);
    Builder builder = builder_new(args->spawner);
    builder.announce = args_has(args, "quiet") ? NULL : output_note;
    builder.database = command->seats_players ? args_database(args) : NULL;
    args->builder = &builder;
    Status status = run_command(args, error);
    /* A failed game ends every game at once, which may pass for a result or for bad input. */
    if (status != STATUS_INTERRUPTED && !command->survives_games &&
        !game_loader_all_sound(args->loader, error))
        status = STATUS_FAULT;
    args->builder = NULL;
    builder_free(&builder);
    game_loader_free(args->loader);
    log_flag_close(args);
    spawner_stop(args->spawner);
    return status;
}

int main(int argc, char **argv) {
    pid_t unfinished = 0;
    startup_prepare(&unfinished);
    const bool bisecting = bisect_begin(argv);
    Error error = {ERROR_NONE, ""};
    Args args = {0};
    Status status = dispatch(argc, argv, &args, &error);
    args_free(&args);
    if ((fflush(stdout) != 0 || ferror(stdout)) && error.kind == ERROR_NONE) {
        error_set(&error, ERROR_SYSTEM, "cannot write the output: %s", strerror(errno));
        status = STATUS_FAULT;
    }
    if (error.kind != ERROR_NONE)
        output_warning("%s", error.message);
    unfinished = 0;
    exit((int)(bisecting ? bisect_status(status) : status));
}
