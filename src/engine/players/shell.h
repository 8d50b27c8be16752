/* A player that is a shell command. */
#pragma once

#include "engine/referee/entrant.h"
#include "process/shell.h"

/* The `inspect` of a strategy whose argument is a command. Refuses one whose program is plainly
 * missing, and takes the program and every file that the command names into the fingerprint. */
bool shell_inspect(Entrant *entrant, Error *error);
