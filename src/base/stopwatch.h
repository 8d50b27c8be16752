/* Measures a wait, leaving out any time for which the process was suspended. It can tell only if it
 * is read several times a second. */
#pragma once

#include "base/clock.h"

#define STOPWATCH_SUSPENSION 0.5 /* a longer gap between readings is not counted */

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
