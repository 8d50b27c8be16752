/* The exit statuses of `gate --bisect`. `git bisect run` takes 0 for a good commit, 125 for one to
 * skip, and 128 or more as a reason to stop. It takes any other for a bad commit, so that a
 * mistyped flag or a full disk would blame one. */
#pragma once

#include "cli/command.h"

/* Whether the command line has --bisect, however wrong it is otherwise. If so, from now on a sudden
 * end through quick_exit stops the search too. */
bool bisect_begin(char *const *argv);

Status bisect_status(Status usual);
