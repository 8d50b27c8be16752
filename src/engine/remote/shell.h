/* Looks at a player's shell command without running it. */
#pragma once

#include "engine/entrant.h"

/* The `inspect` of a strategy whose argument is a command. Refuses one whose program is plainly
 * missing, and takes the program and every file that the command names into the fingerprint. */
bool shell_inspect(Entrant *entrant, Error *error);

/* What to give the shell, to be freed. A lone program replaces the shell, which would otherwise
 * hold its pipes open and hide the signal that killed it. */
NEVER_NULL char *shell_script(const char *command);

/* The executable `name` in one of the colon-separated `folders`, to be freed; or NULL. */
char *shell_find_program(const char *name, const char *folders);
