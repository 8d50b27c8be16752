#include "process/child.h"

#include "base/number.h"
#include "base/str.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

void child_log_add(char log[CHILD_LOG_SIZE], const char *bytes, size_t size) {
    const size_t room = CHILD_LOG_SIZE - 1;
    const size_t logged = strlen(log);
    const size_t fresh = size < room ? size : room;
    const size_t kept = logged < room - fresh ? logged : room - fresh;
    memmove(log, log + logged - kept, kept);
    memcpy(log + kept, bytes + size - fresh, fresh);
    str_blank_zeros(log + kept, fresh);
    log[kept + fresh] = '\0';
}

ChildFate child_fate(const ChildEnd *end, const char *otherwise) {
    ChildFate fate;
    const int status = end->status;
    if (end->excess == EXCESS_TASKS)
        snprintf(fate.text, sizeof fate.text, "started more than %s processes and threads",
                 number_count(end->limit).text);
    else if (end->excess != EXCESS_NONE)
        snprintf(fate.text, sizeof fate.text, "needed more than its %s of %s",
                 number_size(end->limit).text, end->excess == EXCESS_MEMORY ? "memory" : "disk");
    else if (!end->by_itself)
        snprintf(fate.text, sizeof fate.text, "%s", otherwise);
    else if (WIFSIGNALED(status))
        snprintf(fate.text, sizeof fate.text, "was killed by signal %d (%s)", WTERMSIG(status),
                 sigdescr_np(WTERMSIG(status)) ? sigdescr_np(WTERMSIG(status)) : "real-time");
    else
        snprintf(fate.text, sizeof fate.text, "exited with status %d", WEXITSTATUS(status));
    return fate;
}
