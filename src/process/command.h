/* Commands, and the environment that they run in. */
#pragma once

#include "base/str.h"

/* ---- Looking at one without running it ---- */

/* Told of a command's files in order, each with the directory that the shell would be in. */
typedef struct {
    /* A file that it names. `installed` is for a program that was found on the PATH. */
    void (*file)(void *context, const char *directory, const char *path, bool installed);

    void *context;
} ShellVisitor;

/* Fails for a command that plainly cannot run. `directory` may be NULL. */
bool shell_visit(const char *command, const char *directory, const ShellVisitor *visitor,
                 Error *error);

/* What to give the shell, to be freed. A lone program replaces the shell, which would otherwise
 * hold its pipes open and hide the signal that killed it. */
NEVER_NULL char *shell_script(const char *command);

/* The executable `name` in one of the colon-separated `folders`, to be freed; or NULL. */
char *shell_find_program(const char *name, const char *folders);

/* ---- Running a trusted helper (git, gnuplot, another arena) to its end, with no shell ---- */

typedef struct {
    const char *const *arguments; /* NULL-terminated; the first is looked up on PATH */
    const char *directory;        /* NULL for the current one */
    bool with_stderr;             /* capture stderr too, instead of dropping it */
} Invocation;

/* Adds the program's output to `output`. Returns its exit status, 128 + the signal that ended
 * it, or -1 with errno set if it could not be started. */
int capture_run(const Invocation *invocation, Text *output);

/* ---- This process's variables, for the sake of the program that it is about to become ---- */

/* Keeps only the variables whose NAME=VALUE matches the ksh `pattern`, or unless `keep` only the
 * others. */
void environment_filter(const char *pattern, bool keep);

/* Drops what was meant for arena as a part of an MPI or OpenMP job. */
void environment_leave_job(void);

/* Sets the variables by which runtimes such as Java learn to keep within `memory` bytes. */
void environment_tell_runtimes(uint64_t memory);

/* The folder of arena's Python module, to be freed; or NULL. It is found from arena's own path, be
 * that installed or in a checkout. */
char *environment_python_folder(void);

/* Adds `folder`, unless it is NULL, to the end of $PYTHONPATH. */
void environment_add_python(const char *folder);
