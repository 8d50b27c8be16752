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

enum { BITS_LIST_MAX = 7 };

/* For each set of the numbers 0..7: its first seven members, a byte each and the least lowest, then
 * zeros; and in the top byte eight times its size. */
extern const uint64_t bits_members[256];

/* The members of a set of up to BITS_LIST_MAX numbers below 24, a byte each and the least lowest.
 * The bytes past the last are junk. */
static inline uint64_t bits_list(uint32_t set) {
    const uint64_t eights = UINT64_C(0x0808080808080808);
    const uint64_t low = bits_members[set & 0xFF];
    const uint64_t middle = bits_members[set >> 8 & 0xFF];
    const uint64_t high = bits_members[set >> 16];
    return low + ((middle + eights) << (low >> 56)) +
           ((high + eights) << ((low >> 56) + (middle >> 56)));
}
