/* Confines a program with bubblewrap. It sees the system's programs and settings, read-only, and
 * its own folder. A player's folder is a copy in memory, and a build's is the real one. It has no
 * network, sees no other process, and gets few of the user's variables. */
#pragma once

#include "base/error.h"
#include "process/child.h"

enum { SANDBOX_SHOWN_SIZE = 4096 };

/* Fails, saying why, if bubblewrap cannot make a sandbox here. */
bool sandbox_check(Error *error);

/* Whether a program in `folder`, which may be NULL, could read `path`, which need not exist yet. */
bool sandbox_reveals(const Confinement *confinement, const char *folder, const char *path);

/* What a supervisor is to hold the program to. */
Limits sandbox_limits(const Confinement *confinement);

/* Replaces this process with the shell command, confined to the current folder. Returns on failure.
 */
void sandbox_exec(const Confinement *confinement, const char *command);
