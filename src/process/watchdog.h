/* Watches calls into a user's library, which runs inside arena and so cannot be stopped or outlived
 * as a program can. If one crashes or does not return, the process says so and ends with the
 * status 4. A signal handler has no argument, so this module has state of its own.
 *
 *     watchdog_enlist();
 *     watchdog_enter(&call);  the library's function;  watchdog_leave();
 */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

enum { WATCHDOG_SECONDS = 5 };

typedef struct {
    const char *owner;    /* such as: the game "plugin:./hex.so" */
    const char *function; /* in the library */
} WatchedCall;

typedef struct Watch Watch;
struct Watch {
    const WatchedCall *_Atomic call; /* that the thread is in, or NULL */
    bool enlisted;
    /* The rest is the watchdog's. */
    const WatchedCall *_Atomic overdue; /* stands in `call`'s place once that has been seen */
    int seconds;
    void *stack;
    Watch *next;
};

extern _Thread_local Watch watchdog_watch __attribute__((tls_model("local-exec")));

void watchdog_enlist_now(void);

/* Puts this thread under watch for the rest of its life. */
static inline void watchdog_enlist(void) {
    if (!watchdog_watch.enlisted)
        watchdog_enlist_now();
}

static inline void watchdog_enter(const WatchedCall *call) {
    atomic_store_explicit(&watchdog_watch.call, call, memory_order_release);
}

static inline void watchdog_leave(void) {
    atomic_store_explicit(&watchdog_watch.call, (const WatchedCall *)0, memory_order_relaxed);
}
