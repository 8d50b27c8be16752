/* --log, of the commands that talk to outside players. */
#pragma once

#include "cli/command.h"

#define FLAG_LOG                                                                                   \
    { "log", "FILE", "add to FILE all that is said to and by outside players" }

/* Gives the spawner the log, if one is asked for. */
bool log_flag_open(const Args *args, Error *error);

/* Warns if lines were lost, which changes no result. */
void log_flag_close(const Args *args);
