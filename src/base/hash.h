/* 64-bit hashing for digests, fingerprints and seeds. Stored results depend on these exact values.
 * They guard against accident, not against an adversary. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define HASH_GOLDEN UINT64_C(0x9E3779B97F4A7C15)

/* The SplitMix64 finaliser: a bijection in which every input bit reaches every output bit. */
static inline uint64_t hash_mix(uint64_t value) {
    value = (value ^ value >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    value = (value ^ value >> 27) * UINT64_C(0x94D049BB133111EB);
    return value ^ value >> 31;
}

/* Takes one word into a running hash. Cheap enough for every move; end with hash_mix. */
static inline uint64_t hash_add(uint64_t hash, uint64_t word) {
    hash = (hash + word + 1) * HASH_GOLDEN;
    return hash ^ hash >> 32;
}

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    const unsigned char *at = bytes;
    uint64_t word = 0;
    hash = hash_add(hash, size);
    for (; size >= sizeof word; at += sizeof word, size -= sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = hash_add(hash, word);
    }
    for (word = 0; size > 0; size--)
        word = word << 8 | at[size - 1];
    return hash_mix(hash_add(hash, word));
}

static inline uint64_t hash_string(uint64_t hash, const char *string) {
    return hash_bytes(hash, string, strlen(string));
}
