#include "cli/bisect.h"

#include <stdlib.h>
#include <string.h>

static void abort_search(void) {
    _Exit(STATUS_ABORT);
}

bool bisect_begin(char *const *argv) {
    while (*argv && strncmp(*argv, "--bisect", strlen("--bisect")) != 0)
        argv++;
    if (*argv)
        at_quick_exit(abort_search);
    return *argv != NULL;
}

Status bisect_status(Status usual) {
    if (usual == STATUS_UNDECIDED)
        return STATUS_SKIP;
    return usual == STATUS_USAGE || usual == STATUS_FAULT ? STATUS_ABORT : usual;
}
