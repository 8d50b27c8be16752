/* Seeded random streams (SplitMix64), the same on every machine. */
#pragma once

#include "base/hash.h"

/* Seeds stay below 2^53, so that they survive JSON. */
#define SEED_MAX ((INT64_C(1) << 53) - 1)

/* A seed that arena chooses has at most 12 digits, to be retyped and to survive a spreadsheet. */
#define SEED_SHORT UINT64_C(1000000000000)

typedef struct {
    uint64_t state;
} Rng;

static inline Rng rng_seeded(uint64_t seed) {
    return (Rng){hash_mix(seed)};
}

/* The seed of stream number `stream` under `seed`. The sum of two bijections has no inverse to
 * compute, so a player cannot work back from its own seed to the dice. */
static inline uint64_t rng_derive(uint64_t seed, uint64_t stream) {
    const uint64_t key = hash_mix(seed + HASH_GOLDEN) + stream * HASH_GOLDEN;
    return (hash_mix(key) + hash_mix(~key)) & SEED_MAX;
}

static inline uint64_t rng_next(Rng *rng) {
    return hash_mix(rng->state += HASH_GOLDEN);
}

/* A stream is cut into stretches of 2^20 draws. This goes to the start of the next one, which is
 * the same however much of the present one was used. */
static inline void rng_skip_to_stretch(Rng *rng) {
    const uint64_t draws = rng->state * UINT64_C(0xF1DE83E19937733D); /* 1 / HASH_GOLDEN */
    rng->state = ((draws | ((1 << 20) - 1)) + 1) * HASH_GOLDEN;
}

/* Uniform in 0..count-1, to within count / 2^64. */
static inline uint32_t rng_below(Rng *rng, uint32_t count) {
    __extension__ typedef unsigned __int128 Wide;
    return (uint32_t)((Wide)rng_next(rng) * count >> 64);
}

/* Uniform in [0, 1). */
static inline double rng_unit(Rng *rng) {
    return (double)(rng_next(rng) >> 11) * 0x1p-53;
}

/* A seed that differs on every call. */
uint64_t rng_fresh_seed(void);

/* What stands at `place` when 0..count-1 are shuffled. It needs no memory, so any worker can ask
 * for any place. Stored runs depend on these exact values. */
uint64_t shuffle_at(uint64_t seed, uint64_t count, uint64_t place);
