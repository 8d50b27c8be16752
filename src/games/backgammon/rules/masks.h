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

/* Which of 16 places hold more than `count` checkers. If `turned`, the last is the lowest bit. */
static ALWAYS_INLINE uint32_t masks_of_16(const uint8_t *checkers, uint8_t count, bool turned) {
#ifdef __SSE2__
    const __v16qi v = (__v16qi)_mm_loadu_si128((const __m128i *)checkers);
    const __v16qi back = {v[15], v[14], v[13], v[12], v[11], v[10], v[9], v[8],
                          v[7],  v[6],  v[5],  v[4],  v[3],  v[2],  v[1], v[0]};
    return (uint32_t)_mm_movemask_epi8(
        _mm_cmpgt_epi8((__m128i)(turned ? back : v), _mm_set1_epi8((char)count)));
#else
    uint32_t mask = 0;
    for (unsigned i = 0; i < 16; i++)
        mask |= (uint32_t)(checkers[turned ? 15 - i : i] > count) << i;
    return mask;
#endif
}

/* The places, off and bar included, that hold more than `count` checkers. */
static inline uint32_t masks_above(const uint8_t checkers[BAR + 1], uint8_t count) {
    return masks_of_16(checkers, count, false) | masks_of_16(checkers + 10, count, false) << 10;
}

/* The same, in the other side's numbering. */
static inline uint32_t masks_facing(const uint8_t checkers[BAR + 1], uint8_t count) {
    return masks_of_16(checkers + 10, count, true) | masks_of_16(checkers, count, true) << 10;
}

static inline Masks masks_between(const uint8_t own[BAR + 1], const uint8_t enemy[BAR + 1]) {
    const uint32_t open = ~masks_facing(enemy, 1) & POINTS_MASK;
    return (Masks){
        .own = masks_above(own, 0) & ~1U,
        .stacked = masks_above(own, 1) & ~1U,
        .open = open,
        .blots = masks_facing(enemy, 0) & open,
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
