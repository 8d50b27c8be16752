/* Makes the process behave the same, whatever started it and whatever its libraries do. */
#pragma once

#include <sys/types.h>

/* Call it first. While `*unfinished` is this process's id, a call of exit ends it as "could not
 * finish", so main sets it to 0 before making its own. */
void startup_prepare(pid_t *unfinished);
