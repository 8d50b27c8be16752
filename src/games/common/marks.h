/* What the games share in which the sides take turns to mark a free cell. `marks` is two sets of
 * cells, by side, and the cells are numbered from 0 in reading order. */
#pragma once

#include "base/bits.h"
#include "base/error.h"
#include "base/rng.h"

/* symbols[0] or symbols[1] for a marked cell, or else `blank`. */
static inline char marks_symbol(const uint64_t marks[2], unsigned cell, const char *symbols,
                                char blank) {
    if ((marks[0] | marks[1]) >> cell & 1)
        return symbols[marks[1] >> cell & 1];
    return blank;
}

/* 1 for a cell of `side`, -1 for one of the other side's, and 0 for a free one. */
static inline int8_t marks_seen(const uint64_t marks[2], unsigned cell, unsigned side) {
    return (int8_t)((marks[side] >> cell & 1) - (marks[!side] >> cell & 1));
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

/* A uniformly drawn member of `cells`, whose members are below 9. */
static inline uint64_t marks_draw(uint64_t cells, Rng *rng) {
    const uint64_t list = bits_few_members[cells];
    return list >> 4 * rng_below(rng, (uint32_t)(list >> 56)) & 0xF;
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
