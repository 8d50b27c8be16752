#include "base/draft.h"

#include "base/number.h"
#include "base/rng.h"
#include "base/str.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static const int stopping_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU};

/* A signal that is caught, ignored or blocked is no danger, and must not spoil the file. */
static void hold_signals(sigset_t *held) {
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    sigemptyset(held);
    for (size_t i = 0; i < COUNT_OF(stopping_signals); i++) {
        struct sigaction action;
        sigaction(stopping_signals[i], NULL, &action);
        if (action.sa_handler == SIG_DFL && !sigismember(&blocked, stopping_signals[i]))
            sigaddset(held, stopping_signals[i]);
    }
    pthread_sigmask(SIG_BLOCK, held, NULL);
}

static bool signal_waits(const Draft *draft) {
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < COUNT_OF(stopping_signals); i++)
        if (sigismember(&pending, stopping_signals[i]) &&
            sigismember(&draft->held, stopping_signals[i]))
            return true;
    return false;
}

static ssize_t write_draft(void *context, const char *bytes, size_t size) {
    const Draft *draft = context;
    if (signal_waits(draft)) {
        errno = EINTR;
        return 0;
    }
    size_t done = 0;
    for (ssize_t put = 0; done < size; done += (size_t)put)
        if ((put = write(draft->descriptor, bytes + done, size - done)) <= 0)
            break;
    return (ssize_t)done;
}

static int close_draft(void *context) {
    const Draft *draft = context;
    return close(draft->descriptor);
}

FILE *draft_begin(Draft *draft, const char *path) {
    hold_signals(&draft->held);
    /* Not the process id, which two containers or machines that share a folder may both have. */
    draft->path = str_format("%s.%s.tmp", path, number_hex(rng_fresh_seed()).text);
    draft->descriptor = open(draft->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (draft->descriptor < 0)
        return NULL;
    FILE *out = fopencookie(draft, "w",
                            (cookie_io_functions_t){.write = write_draft, .close = close_draft});
    if (!out)
        close(draft->descriptor);
    return out;
}

void draft_end(Draft *draft) {
    unlink(draft->path);
    free(draft->path);
    pthread_sigmask(SIG_UNBLOCK, &draft->held, NULL);
}
