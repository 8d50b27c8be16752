#include "games/chess/rules/attacks.h"

#define POSITIVE(n) ((n) > 0 ? (n) : 0)
#define RAISED(squares, ranks) (UINT64_C(squares) << 8 * POSITIVE(ranks) >> 8 * POSITIVE(-(ranks)))

/* A pattern drawn around c3 is moved to `square`, and loses what wraps round the board's edge. */
#define NEAR_FILES(square) ((0x1FU << (square) % 8 >> 2 & 0xFF) * CHESS_FILE_A)
#define AROUND(pattern, square)                                                                    \
    (UINT64_C(pattern) << POSITIVE((square)-18) >> POSITIVE(18 - (square)) & NEAR_FILES(square))

#define RISING(square) RAISED(0x8040201008040201, (square) / 8 - (square) % 8)
#define FALLING(square) RAISED(0x0102040810204080, (square) / 8 + (square) % 8 - 7)
#define REACH(square)                                                                              \
    {                                                                                              \
        .rising = RISING(square), .falling = FALLING(square),                                      \
        .knight = AROUND(0x0A1100110A, square), .king = AROUND(0x0E0A0E00, square),                \
        .bishop = RISING(square) ^ FALLING(square),                                                \
        .rook = RAISED(0xFF, (square) / 8) ^ CHESS_FILE_A << (square) % 8,                         \
        .pawn = {AROUND(0x0A000000, square), AROUND(0x0A00, square)},                              \
    }

/* What is seen from place `at` in a row of eight, up to the nearest blocker each way. */
#define UP_TO_LOWEST(set) ((set) ^ ((set)-1))
#define HIGHEST(set) (1U << (31 - __builtin_clz(set)))
#define SEEN_ABOVE(at, blockers) (UP_TO_LOWEST((blockers) >> ((at) + 1)) << ((at) + 1) & 0xFF)
#define SEEN_BELOW(at, blockers) ((1U << (at)) - HIGHEST((blockers) % (1U << (at)) | 1))
#define SEEN(at, index) (SEEN_ABOVE(at, 2U * (index)) | SEEN_BELOW(at, 2U * (index)))

#define FILES_SEEN(entry) (SEEN((entry) / 64, (entry) % 64) * CHESS_FILE_A)
/* Rank r keeps bit r of its copy of the row, and an addition carries that to the rank's top. */
#define RANKS_SEEN(entry)                                                                          \
    (((FILES_SEEN(entry) & UINT64_C(0x8040201008040201)) + 0x7F * CHESS_FILE_A) >> 7 & CHESS_FILE_A)

#define ROW(ENTRY, at)                                                                             \
    { BITS_TABLE_64(ENTRY, 64 * (at)) }
#define ROWS(E)                                                                                    \
    { ROW(E, 0), ROW(E, 1), ROW(E, 2), ROW(E, 3), ROW(E, 4), ROW(E, 5), ROW(E, 6), ROW(E, 7) }

alignas(64) const AttackTables attack_tables = {
    {BITS_TABLE_64(REACH, 0)}, ROWS(FILES_SEEN), ROWS(RANKS_SEEN)};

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
