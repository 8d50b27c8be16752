#include "base/bits.h"

/* `n` in the byte that it has in the list of `set`, or nothing if it is no member. */
#define MEMBER(set, n)                                                                             \
    ((uint64_t)((set) >> (n)&1) * (n) << 8 * __builtin_popcount((set) % (1 << (n))))
#define MEMBERS(set)                                                                               \
    (MEMBER(set, 1) | MEMBER(set, 2) | MEMBER(set, 3) | MEMBER(set, 4) | MEMBER(set, 5) |          \
     MEMBER(set, 6) | MEMBER(set, 7))
#define LIST(set) (MEMBERS(set) << 8 >> 8 | (uint64_t)__builtin_popcount(set) * 8 << 56)
#define LISTS_4(set) LIST(set), LIST((set) + 1), LIST((set) + 2), LIST((set) + 3)
#define LISTS_16(set) LISTS_4(set), LISTS_4((set) + 4), LISTS_4((set) + 8), LISTS_4((set) + 12)
#define LISTS_64(set)                                                                              \
    LISTS_16(set), LISTS_16((set) + 16), LISTS_16((set) + 32), LISTS_16((set) + 48)

const uint64_t bits_members[256] = {LISTS_64(0), LISTS_64(64), LISTS_64(128), LISTS_64(192)};
