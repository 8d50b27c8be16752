/* Faster instructions, chosen at run time so that one build runs on every CPU of its family. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#define RARELY_CALLED __attribute__((cold, noinline))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))

/* A `for` whose body is repeated up to eight times, so that a short array stays in registers. */
#define UNROLLED _Pragma("GCC unroll 8") for

#ifdef __x86_64__

/* Marks a function that may be called only when cpu_is_modern(). The usual pattern is one
 * ALWAYS_INLINE body, compiled into a plain wrapper and a CPU_MODERN one. */
#define CPU_MODERN __attribute__((target("avx2,bmi,bmi2,popcnt,lzcnt")))

#if __has_include(<sys/platform/x86.h>)
#include <sys/platform/x86.h>
#endif

/* With glibc it follows GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2, which is how the tests reach the
 * portable paths. */
static inline bool cpu_ask_if_modern(void) {
#ifdef CPU_FEATURE_ACTIVE
    return CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(BMI2);
#else
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#endif
}

/* It is asked for each move, so it remembers. */
static inline bool cpu_is_modern(void) {
    static atomic_int known; /* 1 if so, and -1 if not */
    int answer = atomic_load_explicit(&known, memory_order_relaxed);
    if (answer == 0)
        known = answer = cpu_ask_if_modern() ? 1 : -1;
    return answer > 0;
}

/* The same for the 512-bit vectors of AVX-512. */
#define CPU_WIDE __attribute__((target("avx512f,avx512bw,avx2,bmi,bmi2,popcnt,lzcnt")))

static inline bool cpu_is_wide(void) {
#ifdef CPU_FEATURE_ACTIVE
    return cpu_is_modern() && CPU_FEATURE_ACTIVE(AVX512F) && CPU_FEATURE_ACTIVE(AVX512BW);
#else
    return cpu_is_modern() && __builtin_cpu_supports("avx512bw");
#endif
}

#else

#define CPU_MODERN
#define CPU_WIDE

static inline bool cpu_is_modern(void) {
    return false;
}

static inline bool cpu_is_wide(void) {
    return false;
}

#endif
