/* What the games share in which the sides take turns to mark a free cell. `marks` is two sets of
 * cells, by side, and the cells are numbered from 0 in reading order. */
#pragma once

#include "base/bits.h"
#include "base/error.h"
#include "base/rng.h"

#include <stddef.h>
#include <stdint.h>

/* symbols[0] or symbols[1] for a marked cell, or else `blank`. */
static inline char marks_symbol(const uint64_t marks[2], unsigned cell, const char *symbols,
                                char blank) {
    if ((marks[0] | marks[1]) >> cell & 1)
        return symbols[marks[1] >> cell & 1];
    return blank;
}

/* Lists each i below `count` for which i * stride is in `cells`, without a branch. */
static inline size_t marks_list(uint64_t cells, unsigned count, unsigned stride, uint64_t *moves) {
    size_t listed = 0;
#pragma GCC unroll 16
    for (unsigned i = 0; i < count; i++) {
        moves[listed] = i;
        listed += cells >> i * stride & 1;
    }
    return listed;
}

/* A uniformly drawn member of `cells`, whose members are below `count`, which is at most 14. */
static inline uint64_t marks_draw(uint64_t cells, unsigned count, Rng *rng) {
    const uint64_t low = bits_members[cells & 0x7F];
    const uint64_t high = count > BITS_LIST_MAX ? bits_members[cells >> BITS_LIST_MAX] : 0;
    const uint64_t shift = 8 * (uint64_t)rng_below(rng, (uint32_t)((low >> 59) + (high >> 59)));
    const uint64_t is_high = -(uint64_t)(count > BITS_LIST_MAX && shift >= low >> 56);
    const uint64_t list = low ^ ((low ^ (high + BITS_LIST_MAX * BITS_EACH_BYTE)) & is_high);
    return list >> (shift - (low >> 56 & is_high)) & 0xFF;
}

/* A rectangle as "x.o/.x./... p2", and back. Reading takes the side to move from the number of
 * marks where the text leaves it out. */
void marks_format_grid(const uint64_t marks[2], unsigned rows, unsigned columns, unsigned side,
                       char *text);
bool marks_parse_grid(const char *text, unsigned cells, uint64_t marks[2], uint8_t *side,
                      Error *error);

/* Reads the end of a position. Fails unless turns alternated, whichever side began. */
bool marks_scan_mover(const char *at, const uint64_t marks[2], uint8_t *side, Error *error);

/* The side that made the first mark, or is about to. */
unsigned marks_starter(const uint64_t marks[2], unsigned side);

/* Numbers the boards of `cells` cells from 0 to marks_index_size - 1. A new mark lowers the number,
 * and swapping the sides keeps it. */
uint64_t marks_index_size(unsigned cells);
uint64_t marks_index_of(const uint64_t marks[2], unsigned side, unsigned cells);

/* The board with that number and side 0 as the starter; false if turns cannot have alternated. */
bool marks_index_at(uint64_t index, unsigned cells, uint64_t marks[2], uint8_t *side);
