#include "bench/runner/launcher.h"

#include "base/memory.h"

#include <stdlib.h>

/* Slurm's comes last, as an mpirun inside one of its steps knows better. */
bool launcher_started_several(void) {
    static const char *const sizes[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE",
                                        "SLURM_STEP_NUM_TASKS"};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const char *size = getenv(sizes[i]);
        if (size)
            return strtol(size, NULL, 10) > 1;
    }
    return false;
}
