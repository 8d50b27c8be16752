/* Sets of up to 64 small numbers, as bit masks. */
#pragma once

#include "base/cpu.h"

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

#define BITS_EACH_BYTE UINT64_C(0x0101010101010101)

/* The initialiser of a table: ENTRY(set) for 256 sets in a row. */
#define BITS_TABLE_4(ENTRY, set) ENTRY(set), ENTRY((set) + 1), ENTRY((set) + 2), ENTRY((set) + 3)
#define BITS_TABLE_16(ENTRY, set)                                                                  \
    BITS_TABLE_4(ENTRY, set), BITS_TABLE_4(ENTRY, (set) + 4), BITS_TABLE_4(ENTRY, (set) + 8),      \
        BITS_TABLE_4(ENTRY, (set) + 12)
#define BITS_TABLE_64(ENTRY, set)                                                                  \
    BITS_TABLE_16(ENTRY, set), BITS_TABLE_16(ENTRY, (set) + 16), BITS_TABLE_16(ENTRY, (set) + 32), \
        BITS_TABLE_16(ENTRY, (set) + 48)
#define BITS_TABLE(ENTRY, set)                                                                     \
    BITS_TABLE_64(ENTRY, set), BITS_TABLE_64(ENTRY, (set) + 64),                                   \
        BITS_TABLE_64(ENTRY, (set) + 128), BITS_TABLE_64(ENTRY, (set) + 192)

enum { BITS_LIST_MAX = 7 };

/* For each set of the numbers 0..7: its first seven members, a byte each and the least lowest, then
 * zeros; and in the top byte eight times its size. */
extern const uint64_t bits_members[256];

/* For each set of the numbers 0..8: its members, four bits each and the least lowest; and in the
 * top byte its size. */
extern const uint64_t bits_few_members[512];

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

/* In each byte, how many members `set` has up to the end of that byte. The top one is its size. */
static inline uint64_t bits_running_counts(uint64_t set) {
    set -= set >> 1 & 0x55 * BITS_EACH_BYTE;
    set = (set & 0x33 * BITS_EACH_BYTE) + (set >> 2 & 0x33 * BITS_EACH_BYTE);
    return ((set + (set >> 4)) & 0x0F * BITS_EACH_BYTE) * BITS_EACH_BYTE;
}

/* Eight times the number of the first byte of `counts` that exceeds `rank`. All are below 128. */
static inline unsigned bits_first_beyond(uint64_t counts, unsigned rank) {
    return bits_lowest((counts + (127 - rank) * BITS_EACH_BYTE) & 0x80 * BITS_EACH_BYTE) - 7;
}

/* The member of `set` that has `rank` lesser ones, without a branch. */
static inline unsigned bits_select(uint64_t set, unsigned rank) {
    const uint64_t counts = bits_running_counts(set);
    const unsigned shift = bits_first_beyond(counts, rank);
    const unsigned within = rank - (counts << 8 >> shift & 0xFF);
    const unsigned member = bits_members[set >> shift & 0xFF] >> 8 * within & 0xFF;
    return shift + (member < 7 ? member : 7);
}

/* ---- Quick ranks ----
 * The members of a set of bits by their rank, in a few cycles. These may be called only where
 * ranks_are_quick. They are in assembly, so that code for any CPU can have them inline. */

extern bool ranks_are_quick;

/* As bits_select. */
static inline unsigned ranks_select(uint64_t set, unsigned rank) {
#ifdef __x86_64__
    uint64_t member = UINT64_C(1) << rank;
    __asm__ volatile("pdep %1, %0, %0" : "+r"(member) : "r"(set));
    return bits_lowest(member);
#else
    return bits_select(set, rank);
#endif
}

/* For each member of `from` that is in `set`, the member of `to` that has the same rank. */
static inline uint64_t ranks_carry(uint64_t set, uint64_t from, uint64_t to) {
#ifdef __x86_64__
    __asm__ volatile("pext %1, %0, %0\n pdep %2, %0, %0" : "+&r"(set) : "r"(from), "r"(to));
    return set;
#else
    uint64_t carried = 0;
    for (; from & set; from &= from - 1, to &= to - 1)
        carried |= from & -from & set ? to & -to : 0;
    return carried;
#endif
}
