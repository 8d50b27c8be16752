/* The legal moves, found without trying any: the position already knows its checks and pins.
 *
 * The order is for ever: pawns, knights, moves along diagonals, moves along ranks and files, pinned
 * pieces, en passant, the king's steps, castling. */
#include "games/chess/rules/attacks.h"

/* Adds the move `base + scale * to` for each of `targets`, the lowest first. The scale is PIECE for
 * the moves of one piece, and PAWNS where each move starts a fixed distance from its end. */
typedef Move *Lister(Move *moves, uint64_t targets, Move base, unsigned scale);
enum { PIECE = 1, PAWNS = 1 + 64 };

static inline Move *list_one_by_one(Move *moves, uint64_t targets, Move base, unsigned scale) {
    for (; targets; targets &= targets - 1)
        *moves++ = base + scale * (Move)bits_lowest(targets);
    return moves;
}

static ALWAYS_INLINE Move *add_piece(Move *moves, unsigned from, uint64_t targets, Lister *list) {
    return list(moves, targets, chess_move(from, 0, PROMOTION_NONE), PIECE);
}

/* The `base` for pawns whose squares' numbers rise by `step`. */
static ALWAYS_INLINE Move pawn_base(int step) {
    return (Move)(-64 * (int64_t)step);
}

static NEVER_INLINE Move *add_promotions(Move *moves, uint64_t targets, int step) {
    for (Promotion promotion = PROMOTION_QUEEN; promotion <= PROMOTION_BISHOP; promotion++)
        moves =
            list_one_by_one(moves, targets, pawn_base(step) + chess_move(0, 0, promotion), PAWNS);
    return moves;
}

static ALWAYS_INLINE Move *add_pawns(Move *moves, const Chess *position, unsigned side,
                                     uint64_t pawns, uint64_t allowed, Lister *list) {
    const int forward = side == WHITE ? 8 : -8;
    const uint64_t third_rank = attack_rank_of(side == WHITE ? 16 : 40);
    const uint64_t empty = ~chess_occupied(position);
    const uint64_t prey = position->sides[!side] & allowed;
    const uint64_t ahead = attack_ahead(side, pawns);
    const uint64_t steps = ahead & empty & allowed;
    const uint64_t leaps = attack_ahead(side, ahead & empty & third_rank) & empty & allowed;
    const uint64_t west = (ahead & ~CHESS_FILE_A) >> 1 & prey;
    const uint64_t east = (ahead & ~CHESS_FILE_H) << 1 & prey;
    moves = list(moves, steps & ~CHESS_BACK_RANKS, pawn_base(forward), PAWNS);
    moves = list(moves, leaps, pawn_base(2 * forward), PAWNS);
    if (west | east) {
        moves = list(moves, west & ~CHESS_BACK_RANKS, pawn_base(forward - 1), PAWNS);
        moves = list(moves, east & ~CHESS_BACK_RANKS, pawn_base(forward + 1), PAWNS);
    }
    if (ahead & CHESS_BACK_RANKS) {
        moves = add_promotions(moves, steps & CHESS_BACK_RANKS, forward);
        moves = add_promotions(moves, west & CHESS_BACK_RANKS, forward - 1);
        moves = add_promotions(moves, east & CHESS_BACK_RANKS, forward + 1);
    }
    return moves;
}

/* The moves of `pieces`, the king apart, that end on `allowed`. */
static ALWAYS_INLINE Move *add_pieces(Move *moves, const Chess *position, unsigned side,
                                      uint64_t pieces, uint64_t allowed, Lister *list) {
    const uint64_t occupied = chess_occupied(position);
    moves = add_pawns(moves, position, side, pieces & position->pawns, allowed, list);
    for (uint64_t rest = pieces & position->knights; rest; rest &= rest - 1) {
        const unsigned from = bits_lowest(rest);
        moves = add_piece(moves, from, attack_reach(from)->knight & allowed, list);
    }
    /* A slider that is walled in by its own side is not worth a look. */
    const uint64_t open = ~position->sides[side];
    const uint64_t beside = (open & ~CHESS_FILE_A) >> 1 | (open & ~CHESS_FILE_H) << 1;
    for (uint64_t rest = pieces & position->diagonals & (beside << 8 | beside >> 8); rest;
         rest &= rest - 1) {
        const unsigned from = bits_lowest(rest);
        moves = add_piece(moves, from, attack_diagonally(from, occupied) & allowed, list);
    }
    for (uint64_t rest = pieces & position->straights & (beside | open << 8 | open >> 8); rest;
         rest &= rest - 1) {
        const unsigned from = bits_lowest(rest);
        moves = add_piece(moves, from, attack_straight(from, occupied) & allowed, list);
    }
    return moves;
}

/* A pinned piece keeps to the line through its king. */
static NEVER_INLINE Move *add_pinned(Move *moves, const Chess *position, unsigned king) {
    const unsigned side = position->turn.side;
    for (uint64_t rest = position->threats & ~position->knights; rest; rest &= rest - 1) {
        const uint64_t line = attack_line_through(king, bits_lowest(rest));
        moves = add_pieces(moves, position, side, rest & -rest, line & ~position->sides[side],
                           list_one_by_one);
    }
    return moves;
}

static NEVER_INLINE Move *add_en_passant(Move *moves, const Chess *position) {
    for (uint64_t rest = attack_en_passant(position); rest; rest &= rest - 1)
        *moves++ = chess_move(bits_lowest(rest), position->en_passant, PROMOTION_NONE);
    return moves;
}

/* What the other side attacks through the king. It is complete only among `squares`. */
static ALWAYS_INLINE uint64_t danger_to(const Chess *position, unsigned side, unsigned king,
                                        uint64_t squares) {
    const uint64_t enemies = position->sides[!side];
    const uint64_t occupied = chess_occupied(position) ^ chess_bit(king);
    uint64_t danger = attack_by_pawns(!side, enemies & position->pawns) |
                      attack_reach(chess_king_square(position, !side))->king;
    for (uint64_t rest = enemies & position->knights; rest; rest &= rest - 1)
        danger |= attack_reach(bits_lowest(rest))->knight;
    for (uint64_t rest = enemies & position->diagonals; rest; rest &= rest - 1)
        if (attack_reach(bits_lowest(rest))->bishop & squares)
            danger |= attack_diagonally(bits_lowest(rest), occupied);
    for (uint64_t rest = enemies & position->straights; rest; rest &= rest - 1)
        if (attack_reach(bits_lowest(rest))->rook & squares)
            danger |= attack_straight(bits_lowest(rest), occupied);
    return danger;
}

/* The squares from `from` to `to` on one rank, with both. */
static uint64_t span_of(unsigned from, unsigned to) {
    return (-chess_bit(from) ^ -chess_bit(to)) | chess_bit(from) | chess_bit(to);
}

/* The king sees each of `rooks`. In Chess960 one on file b may alone shield its last square. */
static ALWAYS_INLINE Move *add_castling(Move *moves, const Chess *position, unsigned side,
                                        unsigned king, uint64_t rooks, uint64_t danger) {
    for (; rooks; rooks &= rooks - 1) {
        const unsigned rook = bits_lowest(rooks);
        const unsigned last = chess_home(side, rook > king ? FILE_G : FILE_C);
        const uint64_t others = chess_occupied(position) ^ chess_bit(king) ^ chess_bit(rook);
        const uint64_t barred = (span_of(king, last) & (others | danger)) |
                                (span_of(rook, rook > king ? last - 1 : last + 1) & others);
        if (!barred && !(rook % 8 == FILE_B && attack_hits(position, !side, last, others)))
            *moves++ = chess_move(king, rook, PROMOTION_NONE);
    }
    return moves;
}

/* Where another piece may go to answer a check: onto the only checker, or into its way. */
static NEVER_INLINE uint64_t answers_to_check(const Chess *position, unsigned king) {
    const uint64_t checkers = position->threats & position->sides[!position->turn.side];
    if (checkers & (checkers - 1))
        return 0;
    return checkers & position->knights ? checkers
                                        : checkers | attack_between(king, bits_lowest(checkers));
}

static ALWAYS_INLINE Move *add_all(Move *moves, const Chess *position, unsigned side,
                                   Lister *list) {
    const uint64_t own = position->sides[side];
    const unsigned king = chess_king_square(position, side);
    const bool in_check = position->threats & position->sides[!side];
    const uint64_t allowed = in_check ? answers_to_check(position, king) : ~own;
    moves = add_pieces(moves, position, side, own & ~position->threats, allowed, list);
    if (position->threats && !in_check)
        moves = add_pinned(moves, position, king);
    if (position->en_passant)
        moves = add_en_passant(moves, position);
    const uint64_t steps = attack_reach(king)->king & ~own;
    const unsigned home = chess_home(side, FILE_A);
    const uint64_t rooks = attack_along(attack_rank_of(home), king, chess_occupied(position)) &
                           (uint64_t)position->castling[side] << home;
    const uint64_t reached = steps | (rooks ? span_of(home + FILE_B, home + FILE_G) : 0);
    const uint64_t danger = reached ? danger_to(position, side, king, reached) : 0;
    moves = add_piece(moves, king, steps & ~danger, list);
    return in_check ? moves : add_castling(moves, position, side, king, rooks, danger);
}

/* Each side gets its own copy, in which the pawns' shifts are constants. */
static ALWAYS_INLINE size_t generate_with(const Chess *position, Move *moves, Lister *list) {
    const Move *end = position->turn.side == WHITE ? add_all(moves, position, WHITE, list)
                                                   : add_all(moves, position, BLACK, list);
    return (size_t)(end - moves);
}

static NEVER_INLINE size_t generate_portable(const Chess *restrict position, Move *restrict moves) {
    return generate_with(position, moves, list_one_by_one);
}

CPU_MODERN static size_t generate_modern(const Chess *restrict position, Move *restrict moves) {
    return generate_with(position, moves, list_one_by_one);
}

static inline Move *list_nothing(Move *moves, uint64_t targets, Move base, unsigned scale) {
    return moves + bits_count(targets);
}

CPU_MODERN static size_t count_modern(const Chess *restrict position, Move *restrict moves) {
    return generate_with(position, moves, list_nothing);
}

size_t chess_game_count(const Game *game, const State *state, Move *moves) {
    return (cpu_is_modern() ? count_modern : generate_portable)(chess(state), moves);
}

size_t chess_generate(const Chess *position, Move moves[CHESS_MOVES_MAX]) {
    return cpu_is_modern() ? generate_modern(position, moves) : generate_portable(position, moves);
}
