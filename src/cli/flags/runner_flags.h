/* The flags of the commands that play matches. */
#pragma once

#include "cli/command.h"

/* --threads, --db, --log, --json and --quiet. */
extern const Flag runner_flags[];

/* --threads, or else the cores that are available; fewer, with a warning, if so many cannot be
 * started. Call it once. */
bool runner_flags_threads(const Args *args, int *threads, Error *error);

/* Runs the command; or, on any rank of an MPI job but the first, plays for the one that does. */
Status runner_flags_spread(Args *args, Error *error);
