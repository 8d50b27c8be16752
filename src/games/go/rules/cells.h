/* Sets of the points of a Go board, as bits. A point's cell is 20 * row + column on a board of any
 * size. The twentieth column is never on the board, so that no step wraps round:
 *
 *      3 |  40  41  42 ...  58  (59)
 *      2 |  20  21  22 ...  38  (39)
 *      1 |   0   1   2 ...  18  (19)
 *        +--------------------
 *            A   B   C ...   T
 */
#pragma once

#include "base/bits.h"

enum { CELLS_STRIDE = 20, CELLS_WORDS = 6 };

typedef struct {
    uint64_t words[CELLS_WORDS];
} Cells;

static inline bool cells_has(const Cells *set, unsigned cell) {
    return set->words[cell / 64] >> cell % 64 & 1;
}

static inline void cells_flip(Cells *set, unsigned cell) {
    set->words[cell / 64] ^= UINT64_C(1) << cell % 64;
}

static ALWAYS_INLINE Cells cells_only(unsigned cell) {
    Cells set;
    UNROLLED (unsigned i = 0; i < CELLS_WORDS; i++)
        set.words[i] = (uint64_t)(i == cell / 64) << cell % 64;
    return set;
}

static ALWAYS_INLINE Cells cells_or(Cells a, Cells b) {
    UNROLLED (unsigned i = 0; i < CELLS_WORDS; i++)
        a.words[i] |= b.words[i];
    return a;
}

static ALWAYS_INLINE Cells cells_and(Cells a, Cells b) {
    UNROLLED (unsigned i = 0; i < CELLS_WORDS; i++)
        a.words[i] &= b.words[i];
    return a;
}

static ALWAYS_INLINE Cells cells_without(Cells a, Cells b) {
    UNROLLED (unsigned i = 0; i < CELLS_WORDS; i++)
        a.words[i] &= ~b.words[i];
    return a;
}

static ALWAYS_INLINE bool cells_any(Cells set) {
    uint64_t any = 0;
    UNROLLED (unsigned i = 0; i < CELLS_WORDS; i++)
        any |= set.words[i];
    return any != 0;
}

static inline int cells_count(Cells set) {
    unsigned count = 0;
    for (unsigned i = 0; i < CELLS_WORDS; i++)
        count += set.words[i] ? bits_count(set.words[i]) : 0;
    return (int)count;
}

/* Whether it has two members or more. */
static ALWAYS_INLINE bool cells_several(Cells set) {
    uint64_t twice = 0;
    unsigned filled = 0;
    UNROLLED (unsigned i = 0; i < CELLS_WORDS; i++) {
        twice |= set.words[i] & (set.words[i] - 1);
        filled += set.words[i] != 0;
    }
    return twice || filled > 1;
}

/* Takes the lowest member out of `set`; false if there is none. */
static inline bool cells_take(Cells *set, unsigned *cell) {
    for (unsigned i = 0; i < CELLS_WORDS; i++)
        if (set->words[i]) {
            *cell = 64 * i + bits_lowest(set->words[i]);
            set->words[i] &= set->words[i] - 1;
            return true;
        }
    return false;
}

/* The members of `among` that are next to a member of `set`. */
static ALWAYS_INLINE Cells cells_beside(Cells set, Cells among) {
    UNROLLED (unsigned i = 0; i < CELLS_WORDS; i++) {
        const uint64_t word = set.words[i];
        const uint64_t lower = i > 0 ? set.words[i - 1] : 0;
        const uint64_t higher = i + 1 < CELLS_WORDS ? set.words[i + 1] : 0;
        among.words[i] &= (word << 1 | lower >> 63) | (word >> 1 | higher << 63) |
                          (word << CELLS_STRIDE | lower >> (64 - CELLS_STRIDE)) |
                          (word >> CELLS_STRIDE | higher << (64 - CELLS_STRIDE));
    }
    return among;
}

/* `seeds`, and all that is joined to them by steps through `among`. */
static inline Cells cells_flood(Cells seeds, Cells among) {
    for (Cells fresh = seeds; cells_any(fresh); seeds = cells_or(seeds, fresh))
        fresh = cells_beside(fresh, cells_without(among, seeds));
    return seeds;
}
