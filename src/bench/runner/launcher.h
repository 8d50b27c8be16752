/* What mpirun, mpiexec and srun tell the processes that they start. */
#pragma once

#include <stdbool.h>

/* Whether this process is one of several copies. */
bool launcher_started_several(void);
