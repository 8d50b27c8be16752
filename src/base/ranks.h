/* The members of a set of bits by their rank, in a few cycles. These may be called only where
 * ranks_are_quick(). */
#pragma once

#include "base/bits.h"
#include "base/cpu.h"

/* The first two generations of AMD's Zen have the instructions, but take a hundred cycles. */
static inline bool ranks_are_quick(void) {
#ifdef __x86_64__
    return cpu_is_modern() && !__builtin_cpu_is("amdfam17h");
#else
    return true;
#endif
}

/* As bits_select. */
CPU_MODERN static ALWAYS_INLINE unsigned ranks_select(uint64_t set, unsigned rank) {
#ifdef __x86_64__
    return bits_lowest(__builtin_ia32_pdep_di(UINT64_C(1) << rank, set));
#else
    return bits_select(set, rank);
#endif
}

/* A byte for each of the first eight members of `set`: 1 if it is in `subset` too, and else 0. */
CPU_MODERN static ALWAYS_INLINE uint64_t ranks_as_bytes(uint64_t set, uint64_t subset) {
#ifdef __x86_64__
    return __builtin_ia32_pdep_di(__builtin_ia32_pext_di(subset, set), BITS_EACH_BYTE);
#else
    uint64_t bytes = 0;
    for (unsigned shift = 0; shift < 64; shift += 8, set &= set - 1)
        bytes |= (uint64_t)((set & -set & subset) != 0) << shift;
    return bytes;
#endif
}
