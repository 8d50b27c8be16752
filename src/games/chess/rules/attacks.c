#include "games/chess/rules/attacks.h"

#define POSITIVE(n) ((n) > 0 ? (n) : 0)
#define RAISED(squares, ranks) (UINT64_C(squares) << 8 * POSITIVE(ranks) >> 8 * POSITIVE(-(ranks)))

/* A pattern drawn around c3 is moved to `square`, and loses what wraps round the board's edge. */
#define NEAR_FILES(square) ((0x1FU << (square) % 8 >> 2 & 0xFF) * CHESS_FILE_A)
#define AROUND(pattern, square)                                                                    \
    (UINT64_C(pattern) << POSITIVE((square)-18) >> POSITIVE(18 - (square)) & NEAR_FILES(square))

#define RISING(rank, file) RAISED(0x8040201008040201, (rank) - (file))
#define FALLING(rank, file) RAISED(0x0102040810204080, (rank) + (file)-7)
#define REACH(rank, file)                                                                          \
    {                                                                                              \
        .rising = RISING(rank, file), .falling = FALLING(rank, file),                              \
        .knight = AROUND(0x0A1100110A, 8 * (rank) + (file)),                                       \
        .king = AROUND(0x0E0A0E00, 8 * (rank) + (file)),                                           \
        .bishop = RISING(rank, file) ^ FALLING(rank, file),                                        \
        .rook = RAISED(0xFF, rank) ^ CHESS_FILE_A << (file),                                       \
        .pawn = {AROUND(0x0A000000, 8 * (rank) + (file)), AROUND(0x0A00, 8 * (rank) + (file))},    \
    }

/* What is seen from place `at` in a row of eight, up to the nearest blocker each way. */
#define UP_TO_LOWEST(set) ((set) ^ ((set)-1))
#define HIGHEST(set) (1U << (31 - __builtin_clz(set)))
#define SEEN_ABOVE(at, blockers) (UP_TO_LOWEST((blockers) >> ((at) + 1)) << ((at) + 1) & 0xFF)
#define SEEN_BELOW(at, blockers) ((1U << (at)) - HIGHEST((blockers) % (1U << (at)) | 1))
#define SEEN(at, index) (SEEN_ABOVE(at, 2U * (index)) | SEEN_BELOW(at, 2U * (index)))

#define FILES_SEEN(at, index) (SEEN(at, index) * CHESS_FILE_A)
/* Rank r keeps bit r of its copy of the row, and an addition carries that to the rank's top. */
#define RANKS_SEEN(at, index)                                                                      \
    (((FILES_SEEN(at, index) & UINT64_C(0x8040201008040201)) + 0x7F * CHESS_FILE_A) >> 7 &         \
     CHESS_FILE_A)

#define EIGHT(ENTRY, row, n)                                                                       \
    ENTRY(row, n), ENTRY(row, (n) + 1), ENTRY(row, (n) + 2), ENTRY(row, (n) + 3),                  \
        ENTRY(row, (n) + 4), ENTRY(row, (n) + 5), ENTRY(row, (n) + 6), ENTRY(row, (n) + 7)
#define ROW_OF_8(ENTRY, row) EIGHT(ENTRY, row, 0)
#define ROW_OF_64(ENTRY, row)                                                                      \
    {                                                                                              \
        EIGHT(ENTRY, row, 0), EIGHT(ENTRY, row, 8), EIGHT(ENTRY, row, 16), EIGHT(ENTRY, row, 24),  \
            EIGHT(ENTRY, row, 32), EIGHT(ENTRY, row, 40), EIGHT(ENTRY, row, 48),                   \
            EIGHT(ENTRY, row, 56)                                                                  \
    }
#define TABLE(ROW, ENTRY)                                                                          \
    {                                                                                              \
        ROW(ENTRY, 0), ROW(ENTRY, 1), ROW(ENTRY, 2), ROW(ENTRY, 3), ROW(ENTRY, 4), ROW(ENTRY, 5),  \
            ROW(ENTRY, 6), ROW(ENTRY, 7)                                                           \
    }

alignas(64) const AttackTables attack_tables = {
    .from = TABLE(ROW_OF_8, REACH),
    .files_seen = TABLE(ROW_OF_64, FILES_SEEN),
    .ranks_seen = TABLE(ROW_OF_64, RANKS_SEEN),
};

uint64_t attack_en_passant(const Chess *position) {
    const unsigned side = position->turn.side;
    const unsigned king = chess_king_square(position, side);
    const uint64_t landing = chess_bit(position->en_passant);
    const uint64_t occupied = chess_occupied(position) ^ landing ^ attack_ahead(!side, landing);
    uint64_t pawns = attack_by_pawns(!side, landing) & position->pawns & position->sides[side];
    for (uint64_t rest = pawns; rest; rest &= rest - 1)
        if (attack_hits(position, !side, king, occupied ^ (rest & -rest)))
            pawns ^= rest & -rest;
    return pawns;
}
