/* The squares that pieces attack.
 *
 * A slider sees along a line by the "kindergarten" method: one multiplication gathers the six inner
 * squares of the line into an index, and a table says how far it sees among eight. The tables take
 * 12 KB and are constant, so nothing is built at start-up, and every CPU uses the same ones. */
#pragma once

#include "games/chess/rules/position.h"

/* What pieces attack from one square. */
typedef struct {
    uint64_t rising, falling; /* the two diagonals through the square, with the square */
    uint64_t knight, king;
    uint64_t bishop, rook; /* on an empty board */
    uint64_t pawn[2];      /* by side */
} Reach;

typedef struct {
    Reach from[64];
    uint64_t files_seen[8][64]; /* by file and index: the files in sight, on every rank */
    uint64_t ranks_seen[8][64]; /* by rank and index: the ranks in sight, on file a */
} AttackTables;

extern const AttackTables attack_tables;

static ALWAYS_INLINE const Reach *attack_reach(unsigned square) {
    return &attack_tables.from[square];
}

static ALWAYS_INLINE uint64_t attack_rank_of(unsigned square) {
    return UINT64_C(0xFF) << (square & 56);
}

static ALWAYS_INLINE uint64_t attack_file_of(unsigned square) {
    return CHESS_FILE_A << square % 8;
}

/* The whole line through two squares that share one. */
static ALWAYS_INLINE uint64_t attack_line_through(unsigned a, unsigned b) {
    const Reach *reach = attack_reach(a);
    const uint64_t straight = a % 8 == b % 8 ? attack_file_of(a) : attack_rank_of(a);
    const uint64_t diagonal = reach->rising >> b & 1 ? reach->rising : reach->falling;
    return straight >> b & 1 ? straight : diagonal;
}

/* The squares strictly between two that share a line. */
static ALWAYS_INLINE uint64_t attack_between(unsigned a, unsigned b) {
    const uint64_t span = attack_line_through(a, b) & (-chess_bit(a) ^ -chess_bit(b));
    return span & (span - 1);
}

/* `line` may be any but a file. */
static ALWAYS_INLINE uint64_t attack_along(uint64_t line, unsigned square, uint64_t occupied) {
    return line &
           attack_tables.files_seen[square % 8][(occupied & line) * (CHESS_FILE_A << 1) >> 58];
}

static ALWAYS_INLINE uint64_t attack_along_file(unsigned square, uint64_t occupied) {
    const uint64_t on_file_a = occupied >> square % 8 & CHESS_FILE_A;
    return attack_tables.ranks_seen[square / 8][on_file_a * UINT64_C(0x0004081020408000) >> 58]
           << square % 8;
}

static ALWAYS_INLINE uint64_t attack_diagonally(unsigned square, uint64_t occupied) {
    return attack_along(attack_reach(square)->rising, square, occupied) |
           attack_along(attack_reach(square)->falling, square, occupied);
}

static ALWAYS_INLINE uint64_t attack_straight(unsigned square, uint64_t occupied) {
    return attack_along(attack_rank_of(square), square, occupied) |
           attack_along_file(square, occupied);
}

/* Each square moved one rank on, as `side` sees it. */
static ALWAYS_INLINE uint64_t attack_ahead(unsigned side, uint64_t squares) {
    return side == WHITE ? squares << 8 : squares >> 8;
}

static ALWAYS_INLINE uint64_t attack_by_pawns(unsigned side, uint64_t pawns) {
    return attack_ahead(side, (pawns & ~CHESS_FILE_A) >> 1 | (pawns & ~CHESS_FILE_H) << 1);
}

/* Whether a piece of `side` that stands on `occupied` attacks `square`, if only those block. */
static ALWAYS_INLINE bool attack_hits(const Chess *position, unsigned side, unsigned square,
                                      uint64_t occupied) {
    const uint64_t pieces = position->sides[side] & occupied;
    const Reach *reach = attack_reach(square);
    if (pieces & ((reach->knight & position->knights) | (reach->king & chess_kings(position)) |
                  (reach->pawn[!side] & position->pawns)))
        return true;
    const uint64_t diagonals = pieces & position->diagonals & reach->bishop;
    const uint64_t straights = pieces & position->straights & reach->rook;
    return (diagonals && diagonals & attack_diagonally(square, occupied)) ||
           (straights && straights & attack_straight(square, occupied));
}

/* The mover's pawns that can legally capture en passant. Two pawns leave their squares at once,
 * which no pin describes, so each capture is tried. */
uint64_t attack_en_passant(const Chess *position);
