/* English draughts. Side 0 is Black, and starts on squares 1..12. Each square has a bit, with a
 * gap after every two rows, so that every diagonal step is 4 or 5 bits and none wraps:
 *
 *            squares                   bits
 *         1   2   3   4            1   2   3   4
 *       5   6   7   8            5   6   7   8   (9)
 *         9  10  11  12           10  11  12  13
 *      13  14  15  16           14  15  16  17   (18)
 *        17  18  19  20           19  20  21  22
 *      21  22  23  24           23  24  25  26   (27)
 *        25  26  27  28           28  29  30  31
 *      29  30  31  32           32  33  34  35
 *
 * A Move is the bit numbers of the squares that the piece stands on, 6 bits each and the first
 * lowest; the longest possible, nine jumps, has ten. A position is a FEN of Portable Draughts
 * Notation, "B:W21,22,K30:B1,2", with ":H12" after 12 quiet moves. */
#pragma once

#include "engine/game/game.h"

enum { SQUARES = 32, PIECES_MAX = 12, QUIET_LIMIT = 80, PATH_BITS = 6, PATH_MAX_SQUARES = 10 };

#define CHECKERS_BOARD UINT64_C(0xFF7FBFDFE)

typedef struct {
    Turn turn;
    uint8_t quiet;      /* moves since a capture or the move of a man */
    uint64_t pieces[2]; /* by side */
    uint64_t kings;     /* of both sides */
} Checkers;

static inline const Checkers *checkers(const State *state) {
    return (const Checkers *)state;
}

static inline uint64_t checkers_crown_row(unsigned side) {
    return side ? UINT64_C(0xF) << 1 : UINT64_C(0xF) << 32;
}

static inline unsigned checkers_bit_of(unsigned square) {
    return square + (square - 1) / 8;
}

static inline unsigned checkers_square_of(unsigned bit) {
    return bit - bit / 9;
}

/* The first bit number of what is left of a path. */
static inline unsigned checkers_path_head(Move path) {
    return path & ((1 << PATH_BITS) - 1);
}

enum { CHECKERS_MOVES_MAX = 256 }; /* one piece has at most 20 ways to capture */

/* The rule checker, which is apart from the generator. */
const char *checkers_check(const Game *game, const State *state, Move move);
void checkers_candidates(const Game *game, const State *state, MoveVisitor *visit, void *context);
