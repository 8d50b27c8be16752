#include "base/rng.h"

#include "base/clock.h"

#include <sys/random.h>
#include <unistd.h>

uint64_t rng_fresh_seed(void) {
    uint64_t seed = 0;
    if (getrandom(&seed, sizeof seed, 0) != sizeof seed)
        seed = hash_mix(hash_add(clock_nanoseconds(), (uint64_t)getpid()));
    return seed & SEED_MAX;
}
