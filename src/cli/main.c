#include "base/clock.h"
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

static pid_t unfinished; /* this process, until main has its status */

/* OpenMP and plugins exit with 0 or 1, which would be read as a verdict. */
static void catch_early_exit(int status, void *unused) {
    if (unfinished != getpid())
        return;
    fprintf(stderr, "arena: a library or a plugin ended the program, with status %d\n", status);
    quick_exit(STATUS_FAULT);
}

/* Makes the process behave the same, whatever started it and whatever its libraries do. */
static void startup_prepare(void) {
    sched_setaffinity(0, sizeof given_cpus, given_cpus);
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is an error like a full disk */
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, no child's exit status can be had */
    /* Jansson would report a lack of memory as a fault in the text that it reads. */
    json_set_alloc_funcs(memory_new_unset, free);
    /* Debian installs engines in /usr/games, which is not on the PATH of root or of a CI job. */
    AUTO_FREE char *path =
        getenv("PATH") ? str_format("%s:/usr/games:/usr/local/games", getenv("PATH")) : NULL;
    if (path)
        setenv("PATH", path, 1);
    unfinished = getpid();
    on_exit(catch_early_exit, NULL);
}

/* ---- Commands ---- */

static const Command *find_command(const char *name, Error *error) {
    Suggestion suggestion = {.typed = name};
    for (const Command *const *command = command_registry; *command; command++)
        if (suggest_offer(&suggestion, (*command)->name))
            return *command;
    error_set(error, ERROR_INPUT, "unknown command \"%.60s\"", name);
    suggest_hint(&suggestion, error);
    return NULL;
}

/* On any rank of an MPI job but the first, it plays for the one that runs the command. */
static Status spread(const Args *args, Error *error) {
    Runner *runner = args->runner;
    if (!cluster_join(&runner->cluster, error))
        return status_of(error);
    Status status = STATUS_DONE;
    int threads = 0;
    if (!runner->cluster || runner->cluster->rank == CLUSTER_HEAD) {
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
    AUTO(Console) console = {args, .shown_at = clock_seconds()};
    AUTO(Runner) runner = {.sink = {console_hear, &console},
                           .database = args_database(args),
                           .trusts = args_has(args, "trust")};
    args->runner = &runner;
    file_note_input(runner.database);
    bool ok = runner_open(&runner, command->seats_players, error);
    if (ok && args_has(args, "log")) {
        spawner_set_log(runner.spawner, log_file_open(args_text(args, "log"), error));
        ok = spawner_log(runner.spawner) != NULL;
    }
    Status status = ok ? (command->spreads ? spread : command->run)(args, error) : status_of(error);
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
        args_start(command, args);
    else if (!args_parse(command, argc - named, argv + named, args, error))
        return status_of(error);
    if (wants_help || args_has(args, "help")) {
        help_print_command(args);
        return STATUS_DONE;
    }
    return run_command(args, error);
}

/* `git bisect run` takes 0 for a good commit, 125 for one to skip, and 128 or more as a reason to
 * stop. Any other means a bad commit, so a mistyped flag or a full disk would blame one. */
static void abort_search(void) {
    _Exit(STATUS_ABORT);
}

int main(int argc, char **argv) {
    startup_prepare();
    bool bisecting = false; /* however wrong the line is otherwise */
    Error error = {ERROR_NONE, ""};
    AUTO(Args) args = {0};
    AUTO(Strings) words = {0};
    for (int i = 0; i < argc; i++) {
        vector_add(&words, secret_hide(argv[i]));
        bisecting |= strncmp(argv[i], "--bisect", strlen("--bisect")) == 0;
    }
    vector_add(&words, NULL);
    if (bisecting)
        at_quick_exit(abort_search);
    Status status = dispatch(argc, words.items, &args, &error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && error.kind == ERROR_NONE) {
        error_set(&error, ERROR_SYSTEM, "cannot write the output: %s", strerror(errno));
        status = STATUS_FAULT;
    }
    if (ferror(stdout) && strstr(error.message, strerror(EPIPE)))
        status = STATUS_UNREAD;
    else if (error.kind != ERROR_NONE)
        print_warning("%s", error.message);
    if (bisecting && (status == STATUS_USAGE || status == STATUS_FAULT))
        status = STATUS_ABORT;
    unfinished = 0;
    return (int)(bisecting && status == STATUS_UNDECIDED ? STATUS_SKIP : status);
}
