#include "process/environment.h"

#include "base/str.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <libgen.h>
#include <string.h>

void environment_filter(const char *pattern, bool keep) {
    char **kept = environ;
    for (char **variable = environ; *variable; variable++)
        if ((fnmatch(pattern, *variable, FNM_EXTMATCH) == 0) == keep)
            *kept++ = *variable;
    *kept = NULL;
}

/* With these a program that uses MPI would take itself for one of arena's ranks, and every copy of
 * one that uses OpenMP would tie itself to the same CPU. */
void environment_leave_job(void) {
    environment_filter("@(OMPI|PMIX|PMI|MV2_COMM_WORLD)_*", false);
    environment_filter("SLURM_@(STEP|SRUN_|PMI|PROCID|LOCALID|GTIDS|MPI_TYPE|TASK_PID)*", false);
    environment_filter("@(OMP_PROC_BIND|OMP_PLACES|GOMP_CPU_AFFINITY|KMP_AFFINITY)=*", false);
    if (getenv("OMP_NUM_THREADS")) /* it counts arena's workers, and a player is on one of them */
        setenv("OMP_NUM_THREADS", "1", 1);
}

/* Before the user's own options, which therefore win. */
static void add_option(const char *variable, const char *option, uint64_t number,
                       const char *unit) {
    const char *given = getenv(variable);
    AUTO_FREE char *all = str_format("%s%" PRIu64 "%s%s%s", option, number, unit, given ? " " : "",
                                     given ? given : "");
    setenv(variable, all, 1);
}

/* Left alone, each sizes its heap by the machine. A heap gets what the runtime itself leaves. An
 * option that a runtime does not know stops it, so these are the ones that all versions have. */
void environment_tell_runtimes(uint64_t memory) {
    const uint64_t total = memory >> 20;
    const uint64_t heap = total > 128 ? total * 7 / 8 - 48 : total / 2;
    add_option("JAVA_TOOL_OPTIONS", "-Xmx", heap * 9 / 10, "m");
    add_option("NODE_OPTIONS", "--max-old-space-size=", heap, "");
    if (!getenv("GOMEMLIMIT"))
        add_option("GOMEMLIMIT", "", heap, "MiB");
}

char *environment_python_folder(void) {
    static const char *const places[] = {"../share/arena/python", "python", "../../python"};
    AUTO_FREE char *program = realpath("/proc/self/exe", NULL);
    const char *home = program ? dirname(program) : NULL;
    for (size_t i = 0; home && i < COUNT_OF(places); i++) {
        AUTO_FREE char *path = str_format("%s/%s/arena.py", home, places[i]);
        AUTO_FREE char *module = realpath(path, NULL);
        if (module)
            return str_copy(dirname(module));
    }
    return NULL;
}

void environment_add_python(const char *folder) {
    const char *given = getenv("PYTHONPATH");
    if (!folder)
        return;
    AUTO_FREE char *path = given && *given ? str_format("%s:%s", given, folder) : str_copy(folder);
    setenv("PYTHONPATH", path, 1);
}
