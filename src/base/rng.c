#include "base/rng.h"

#include "base/bits.h"
#include "base/clock.h"

#include <sys/random.h>
#include <unistd.h>

uint64_t rng_fresh_seed(void) {
    uint64_t seed = 0;
    if (getrandom(&seed, sizeof seed, 0) != sizeof seed)
        seed = hash_mix(hash_add(clock_nanoseconds(), (uint64_t)getpid()));
    return seed & SEED_MAX;
}

enum { ROUNDS = 8 };

/* A Feistel network permutes the numbers of 2 * half bits. Following its cycle until the number is
 * in range again permutes the smaller set. Halves of under 3 bits would mix too little. */
uint64_t shuffle_at(uint64_t seed, uint64_t count, uint64_t place) {
    const unsigned half = bits_highest(count | 32) / 2 + 1;
    const uint64_t mask = (UINT64_C(1) << half) - 1;
    const uint64_t key = hash_mix(seed);
    do {
        for (uint64_t round = 0; round < ROUNDS; round++) {
            const uint64_t right = place & mask;
            const uint64_t mixed = hash_mix(key + (right * ROUNDS + round) * HASH_GOLDEN);
            place = right << half | ((place >> half ^ mixed) & mask);
        }
    } while (place >= count);
    return place;
}
