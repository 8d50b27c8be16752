/* Sets of up to 64 small numbers, as bit masks. */
#pragma once

#include <stdint.h>

/* `set` must not be empty. */
static inline unsigned bits_lowest(uint64_t set) {
    return (unsigned)__builtin_ctzll(set);
}

/* `set` must not be empty. */
static inline unsigned bits_highest(uint64_t set) {
    return 63 - (unsigned)__builtin_clzll(set);
}

static inline unsigned bits_count(uint64_t set) {
    return (unsigned)__builtin_popcountll(set);
}
