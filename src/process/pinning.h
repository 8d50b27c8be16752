/* Gives threads cores of their own, which no other arena on the machine will claim meanwhile. */
#pragma once

#include <sched.h>
#include <stdbool.h>

/* Zeroed, it has no groups. */
typedef struct {
    int groups, each; /* so many groups of so many cores */
    int cores[CPU_SETSIZE];
    int locks[CPU_SETSIZE];
} Pinning;

/* Claims as many of `groups` as there are free cores for. It takes the second hardware thread of a
 * core only when it must. */
void pinning_claim(Pinning *pinning, int groups, int each);
void pinning_release(Pinning *pinning);

/* Keeps the calling thread on that group, if there is one. `before` is for pinning_leave. */
bool pinning_enter(const Pinning *pinning, int group, cpu_set_t *before);
void pinning_leave(const cpu_set_t *before);
