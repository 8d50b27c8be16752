#include "cli/startup.h"

#include "base/json.h"
#include "base/str.h"
#include "cli/command.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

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
    char *path = str_format("%s:/usr/games:/usr/local/games", getenv("PATH"));
    setenv("PATH", path, 1);
    free(path);
}

void startup_prepare(pid_t *unfinished) {
    sched_setaffinity(0, sizeof given_cpus, given_cpus);
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is an error like a full disk */
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, no child's exit status can be had */
    /* Jansson would report a lack of memory as a fault in the text that it reads. */
    json_set_alloc_funcs(memory_new_unset, free);
    extend_path();
    *unfinished = getpid();
    on_exit(catch_early_exit, unfinished);
}
