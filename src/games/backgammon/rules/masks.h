/* A backgammon position as sets of points, bit p for the mover's point p. For the generator and
 * for strategies; the rule checker does without. */
#pragma once

#include "base/bits.h"
#include "games/backgammon/rules/backgammon.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define POINTS_MASK 0x1FFFFFEU
#define HOME_MASK 0x7EU
#define BAR_MASK (1U << BAR)

typedef struct {
    uint32_t own;     /* the mover has a checker there; may include the bar */
    uint32_t stacked; /* two or more */
    uint32_t open;    /* it may land there */
    uint32_t blots;   /* it would hit there */
} Masks;

/* The places, off and bar included, that hold more than `count` checkers. */
static inline uint32_t masks_above(const uint8_t checkers[BAR + 1], uint8_t count) {
#ifdef __SSE2__
    const __m128i limit = _mm_set1_epi8((char)count);
    const __m128i low = _mm_loadu_si128((const __m128i *)checkers);
    const __m128i high = _mm_loadu_si128((const __m128i *)(checkers + 10));
    return (uint32_t)_mm_movemask_epi8(_mm_cmpgt_epi8(low, limit)) |
           (uint32_t)_mm_movemask_epi8(_mm_cmpgt_epi8(high, limit)) << 10;
#else
    uint32_t mask = 0;
    for (unsigned point = OFF; point <= BAR; point++)
        mask |= (uint32_t)(checkers[point] > count) << point;
    return mask;
#endif
}

static inline uint64_t masks_reverse(uint64_t bits) {
    bits = __builtin_bswap64(bits);
    bits = (bits & 0x0F0F0F0F0F0F0F0F) << 4 | (bits >> 4 & 0x0F0F0F0F0F0F0F0F);
    bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
    return (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
}

static inline Masks masks_between(const uint8_t own[BAR + 1], const uint8_t enemy[BAR + 1]) {
    /* One reversal turns both of the enemy's masks into the mover's numbering. */
    const uint64_t turned =
        masks_reverse((uint64_t)masks_above(enemy, 1) << 32 | masks_above(enemy, 0)) >> 6;
    const uint32_t open = ~(uint32_t)turned & POINTS_MASK;
    return (Masks){
        .own = masks_above(own, 0) & ~1U,
        .stacked = masks_above(own, 1) & ~1U,
        .open = open,
        .blots = (uint32_t)(turned >> 32) & open,
    };
}

static inline Masks masks_of(const Backgammon *position) {
    const unsigned side = position->turn.side;
    return masks_between(position->checkers[side], position->checkers[!side]);
}

/* At least so many steps must come before the first that bears off: one for each of the mover's
 * checkers outside the home board, and more for the rearmost. `own` is from masks_of. */
static inline unsigned masks_steps_home(const Backgammon *position, uint32_t own) {
    uint64_t home = 0; /* a byte each for off and the six points; the product sums them */
    memcpy(&home, position->checkers[position->turn.side], sizeof home);
    const unsigned die = position->dice.high;
    const uint32_t outside = own >> (HOME_END + 1);
    return CHECKERS - (unsigned)((home << 8) * UINT64_C(0x0101010101010101) >> 56) +
           (outside >> die != 0) + (outside >> 2 * die != 0) + (outside >> 3 * die != 0);
}
