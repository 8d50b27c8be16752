/* Looks at a shell command without running it. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

/* Told of a command's parts in order, each with the directory that the shell would be in. */
typedef struct {
    /* A file that it names. `installed` is for a program that was found on the PATH. */
    void (*file)(void *context, const char *directory, const char *path, bool installed);
    /* Optional: an argument or an assignment that names no file. */
    void (*word)(void *context, const char *directory, const char *word);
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
