#include "base/bits.h"

/* `n` in its place of `width` bits in the list of `set`, or nothing if it is no member. */
#define MEMBER(set, width, n)                                                                      \
    ((uint64_t)((set) >> (n)&1) * (n) << (width)*__builtin_popcount((set) % (1 << (n))))
#define MEMBERS(set, width)                                                                        \
    (MEMBER(set, width, 1) | MEMBER(set, width, 2) | MEMBER(set, width, 3) |                       \
     MEMBER(set, width, 4) | MEMBER(set, width, 5) | MEMBER(set, width, 6) |                       \
     MEMBER(set, width, 7))
#define SIZE(set) ((uint64_t)__builtin_popcount(set) << 56)
#define IN_BYTES(set) (MEMBERS(set, 8) << 8 >> 8 | 8 * SIZE(set))
#define IN_NIBBLES(set) (MEMBERS(set, 4) | MEMBER(set, 4, 8) | SIZE(set))

const uint64_t bits_members[256] = {BITS_TABLE(IN_BYTES, 0)};
const uint64_t bits_few_members[512] = {BITS_TABLE(IN_NIBBLES, 0), BITS_TABLE(IN_NIBBLES, 256)};

bool ranks_are_quick = true;

#ifdef __x86_64__
/* The first two generations of AMD's Zen have the instructions, but take a hundred cycles. */
__attribute__((constructor)) static void try_ranks(void) {
    __builtin_cpu_init();
    ranks_are_quick = cpu_is_modern() && !__builtin_cpu_is("amdfam17h");
}
#endif
