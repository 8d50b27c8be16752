/* The monotonic clock, and a thread's own. */
#pragma once

#include <stdint.h>
#include <time.h>

static inline uint64_t clock_read(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static inline uint64_t clock_nanoseconds(void) {
    return clock_read(CLOCK_MONOTONIC);
}

/* For how long this thread has run, which takes a system call to learn. */
static inline uint64_t clock_cpu_nanoseconds(void) {
    return clock_read(CLOCK_THREAD_CPUTIME_ID);
}

static inline double clock_seconds(void) {
    return (double)clock_nanoseconds() * 1e-9;
}

/* Returns early on a signal. */
static inline void clock_sleep(double seconds) {
    const time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}

#define STOPWATCH_SUSPENSION 0.5 /* a longer gap between readings is not counted */

/* Measures a wait, leaving out any time for which the process was suspended. It can tell only if it
 * is read several times a second. */
typedef struct {
    double seconds; /* at the latest reading */
    double read_at;
} Stopwatch;

static inline Stopwatch stopwatch_start(void) {
    return (Stopwatch){.read_at = clock_seconds()};
}

static inline double stopwatch_read(Stopwatch *watch) {
    const double now = clock_seconds();
    if (now - watch->read_at <= STOPWATCH_SUSPENSION)
        watch->seconds += now - watch->read_at;
    watch->read_at = now;
    return watch->seconds;
}
