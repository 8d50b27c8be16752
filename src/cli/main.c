#include "base/secret.h"
#include "base/version.h"
#include "bench/runner/cluster.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/print.h"
#include "process/log.h"

#include <errno.h>
#include <signal.h>

/* ---- Starting ---- */

/* Under OMP_PROC_BIND or OMP_PLACES, libgomp ties the first thread to one CPU as it is loaded, and
 * all that the thread starts would inherit that. Only .preinit_array runs earlier. */
static cpu_set_t given_cpus[8];

static void note_given_cpus(void) {
    sched_getaffinity(0, sizeof given_cpus, given_cpus);
}

__attribute__((used, section(".preinit_array"))) static void (*const before_libraries)(void) =
    note_given_cpus;

/* OpenMP and plugins exit with 0 or 1, which would be read as a verdict. */
static void catch_early_exit(int status, void *unfinished) {
    if (*(const pid_t *)unfinished != getpid())
        return;
    fprintf(stderr, "arena: a library or a plugin ended the program, with status %d\n", status);
    quick_exit(STATUS_FAULT);
}

/* Debian installs engines in /usr/games, which is not on the PATH of root or of a CI job. */
static void extend_path(void) {
    if (!getenv("PATH"))
        return;
    AUTO_FREE char *path = str_format("%s:/usr/games:/usr/local/games", getenv("PATH"));
    setenv("PATH", path, 1);
}

/* Makes the process behave the same, whatever started it and whatever its libraries do. While
 * `*unfinished` is this process's id, a call of exit ends it as "could not finish". */
static void startup_prepare(pid_t *unfinished) {
    sched_setaffinity(0, sizeof given_cpus, given_cpus);
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is an error like a full disk */
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, no child's exit status can be had */
    /* Jansson would report a lack of memory as a fault in the text that it reads. */
    json_set_alloc_funcs(memory_new_unset, free);
    extend_path();
    *unfinished = getpid();
    on_exit(catch_early_exit, unfinished);
}

/* ---- Commands ---- */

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

static bool open_log(const Args *args, Error *error) {
    LogFile *log = log_file_open(args_text(args, "log"), error);
    spawner_set_log(args->runner->spawner, log);
    return log != NULL;
}

/* On any rank of an MPI job but the first, it plays for the one that runs the command. */
static Status spread(const Args *args, Error *error) {
    Runner *runner = args->runner;
    if (!cluster_join(&runner->cluster, error))
        return status_of(error);
    Status status = STATUS_DONE;
    int threads = 0;
    if (!runner->cluster || cluster_is_head(runner->cluster)) {
        status = args->command->run(args, error);
    } else {
        interrupt_catch();
        args_threads(args, &threads, &(Error){0}); /* the head reports a bad one */
        cluster_serve(runner, threads);
    }
    fflush(stdout);
    cluster_leave(runner->cluster);
    return status;
}

static Status run_command(Args *args, Error *error) {
    const Command *command = args->command;
    AUTO(Console) console = console_new(args);
    AUTO(Runner) runner = {.sink = {console_hear, &console},
                           .database = args_database(args),
                           .trusts = args_has(args, "trust")};
    args->runner = &runner;
    file_note_input(runner.database);
    Status status = runner_open(&runner, command->seats_players, error) &&
                            (!args_has(args, "log") || open_log(args, error))
                        ? (command->spreads ? spread : command->run)(args, error)
                        : status_of(error);
    /* A failed game ends every game at once, which may pass for a result or for bad input. */
    if (status != STATUS_INTERRUPTED && !command->survives_games && runner.loader &&
        !game_loader_all_sound(runner.loader, error))
        status = STATUS_FAULT;
    args->runner = NULL;
    return status;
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
    return run_command(args, error);
}

/* `git bisect run` takes 0 for a good commit, 125 for one to skip, and 128 or more as a reason to
 * stop. It takes any other for a bad commit, so that a mistyped flag or a full disk would blame
 * one. */
static void abort_search(void) {
    _Exit(STATUS_ABORT);
}

/* Whether the command line has --bisect, however wrong it is otherwise. If so, from now on a sudden
 * end through quick_exit stops the search too. */
static bool bisect_begin(char *const *argv) {
    while (*argv && strncmp(*argv, "--bisect", strlen("--bisect")) != 0)
        argv++;
    if (*argv)
        at_quick_exit(abort_search);
    return *argv != NULL;
}

static Status bisect_status(Status usual) {
    if (usual == STATUS_UNDECIDED)
        return STATUS_SKIP;
    return usual == STATUS_USAGE || usual == STATUS_FAULT ? STATUS_ABORT : usual;
}

int main(int argc, char **argv) {
    pid_t unfinished = 0;
    startup_prepare(&unfinished);
    const bool bisecting = bisect_begin(argv);
    Error error = {ERROR_NONE, ""};
    Args args = {0};
    Strings words = {0};
    for (int i = 0; i <= argc; i++)
        vector_add(&words, argv[i] ? secret_hide(argv[i]) : NULL);
    Status status = dispatch(argc, words.items, &args, &error);
    args_free(&args);
    strings_free(&words);
    if ((fflush(stdout) != 0 || ferror(stdout)) && error.kind == ERROR_NONE) {
        error_set(&error, ERROR_SYSTEM, "cannot write the output: %s", strerror(errno));
        status = STATUS_FAULT;
    }
    if (error.kind != ERROR_NONE)
        print_warning("%s", error.message);
    unfinished = 0;
    exit((int)(bisecting ? bisect_status(status) : status));
}
