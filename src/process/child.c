#include "process/child.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

ChildFate child_fate(const ChildEnd *end, const char *otherwise) {
    ChildFate fate;
    const int status = end->status;
    if (!end->by_itself)
        snprintf(fate.text, sizeof fate.text, "%s", otherwise);
    else if (WIFSIGNALED(status))
        snprintf(fate.text, sizeof fate.text, "was killed by signal %d (%s)", WTERMSIG(status),
                 sigdescr_np(WTERMSIG(status)) ? sigdescr_np(WTERMSIG(status)) : "real-time");
    else
        snprintf(fate.text, sizeof fate.text, "exited with status %d", WEXITSTATUS(status));
    return fate;
}
