/* The rule checker. It thinks in files and ranks, walks from square to square and plays the move on
 * a board of its own, so that a mistake in the generator's tables or in a position's `threats` is
 * not repeated here. */
#include "games/chess/rules/position.h"

/* The way from one square to another. */
typedef struct {
    int files, ranks;
} Offset;

static inline Offset offset_between(unsigned from, unsigned to) {
    return (Offset){(int)(to % 8) - (int)(from % 8), (int)(to / 8) - (int)(from / 8)};
}

static inline bool has(uint64_t set, unsigned square) {
    return set >> square & 1;
}

static inline bool is_diagonal(Offset offset) {
    return abs(offset.files) == abs(offset.ranks);
}

static inline bool is_straight(Offset offset) {
    return offset.files * offset.ranks == 0;
}

static inline bool is_leap(Offset offset) {
    return abs(offset.files * offset.ranks) == 2;
}

static inline bool is_step(Offset offset) {
    return (abs(offset.files) | abs(offset.ranks)) == 1;
}

static inline int sign_of(int number) {
    return (number > 0) - (number < 0);
}

static inline int forward_for(unsigned side) {
    return side == WHITE ? 1 : -1;
}

/* The two squares differ and share a line. */
static inline bool is_clear_between(uint64_t occupied, unsigned from, unsigned to) {
    const Offset offset = offset_between(from, to);
    const unsigned step = (unsigned)(sign_of(offset.files) + 8 * sign_of(offset.ranks));
    for (unsigned square = from + step; square != to; square += step)
        if (has(occupied, square))
            return false;
    return true;
}

/* Whether the piece on `from`, which is not the mover's, could capture on `to`. */
static inline bool enemy_attacks(const Chess *position, uint64_t occupied, unsigned from,
                                 unsigned to) {
    const Offset offset = offset_between(from, to);
    if ((has(position->diagonals, from) && is_diagonal(offset)) ||
        (has(position->straights, from) && is_straight(offset)))
        return is_clear_between(occupied, from, to);
    return (has(position->knights, from) && is_leap(offset)) ||
           (has(chess_kings(position), from) && is_step(offset)) ||
           (has(position->pawns, from) && abs(offset.files) == 1 &&
            offset.ranks == -forward_for(position->turn.side));
}

/* The squares whose numbers are within `distance` of `square`. */
static inline uint64_t numbered_near(unsigned square, unsigned distance) {
    const uint64_t below = square > distance ? chess_bit(square - distance) - 1 : 0;
    const uint64_t above = square + distance < 64 ? ~UINT64_C(1) << (square + distance) : 0;
    return ~(below | above);
}

/* Pieces of short reach are asked only if they are near. */
static bool is_attacked(const Chess *position, uint64_t enemies, uint64_t occupied,
                        unsigned square) {
    enemies &= position->diagonals | position->straights | numbered_near(square, 9) |
               (position->knights & numbered_near(square, 17));
    for (; enemies; enemies &= enemies - 1)
        if (enemy_attacks(position, occupied, bits_lowest(enemies), square))
            return true;
    return false;
}

static const char *check_castling(const Chess *position, unsigned king, unsigned rook) {
    const unsigned side = position->turn.side;
    if (!has(position->castling[side], rook % 8))
        return "castling needs a king and a rook that have not moved";
    const uint64_t enemies = position->sides[!side];
    const uint64_t others = chess_occupied(position) & ~chess_bit(king) & ~chess_bit(rook);
    const unsigned king_end = chess_home(side, king < rook ? FILE_G : FILE_C);
    const unsigned rook_end = chess_home(side, king < rook ? FILE_F : FILE_D);
    if (has(others, king_end) || (king != king_end && !is_clear_between(others, king, king_end)) ||
        has(others, rook_end) || (rook != rook_end && !is_clear_between(others, rook, rook_end)))
        return "castling needs the paths of the king and the rook to be empty";
    if (is_attacked(position, enemies, chess_occupied(position), king))
        return "a king may not castle out of check";
    for (unsigned at = king; at != king_end; at = at < king_end ? at + 1 : at - 1)
        if (is_attacked(position, enemies, others | chess_bit(rook), at))
            return "a king may not castle across an attacked square";
    return is_attacked(position, enemies, others | chess_bit(rook_end), king_end)
               ? "a king may not castle into check"
               : NULL;
}

/* An en passant capture moves `*victim` to the pawn that is taken. */
static const char *check_pawn(const Chess *position, unsigned from, unsigned to, unsigned *victim) {
    const unsigned side = position->turn.side;
    const Offset offset = offset_between(from, to);
    const int advance = offset.ranks * forward_for(side);
    if (abs(offset.files) == 1 && advance == 1) {
        if (has(position->sides[!side], to))
            return NULL;
        *victim = from / 8 * 8 + to % 8;
        return position->en_passant && to == position->en_passant
                   ? NULL
                   : "a pawn moves diagonally only to capture";
    }
    const bool at_start = from / 8 == (side == WHITE ? 1 : 6);
    if (offset.files != 0 || advance < 1 || advance > 1 + at_start)
        return "a pawn moves one square forward, or two from its start";
    const uint64_t occupied = chess_occupied(position);
    return has(occupied, to) || !is_clear_between(occupied, from, to)
               ? "a pawn moves forward only over empty squares"
               : NULL;
}

static const char *check_piece(const Chess *position, Piece piece, unsigned from, unsigned to) {
    const Offset offset = offset_between(from, to);
    if (piece == KNIGHT)
        return is_leap(offset) ? NULL : "a knight moves two squares one way and one the other";
    if (piece == KING)
        return is_step(offset) ? NULL : "a king moves one square, unless it can castle";
    if (piece == BISHOP && !is_diagonal(offset))
        return "a bishop moves along a diagonal";
    if (piece == ROOK && !is_straight(offset))
        return "a rook moves along a rank or a file";
    if (!is_diagonal(offset) && !is_straight(offset))
        return "a queen moves along a rank, a file or a diagonal";
    return is_clear_between(chess_occupied(position), from, to)
               ? NULL
               : "only a knight may pass over another piece";
}

const char *chess_check(const Chess *position, Move move) {
    const unsigned side = position->turn.side;
    const unsigned from = chess_move_from(move);
    const unsigned to = chess_move_to(move);
    const uint64_t own = position->sides[side];
    if (!has(own, from))
        return "a move must start on a piece of one's own";
    const Piece piece = chess_piece_on(position, from);
    const bool promotes = piece == PAWN && to / 8 == (side == WHITE ? 7 : 0);
    if (chess_move_promotion(move) != PROMOTION_NONE && !promotes)
        return "only a pawn that reaches the last rank is promoted";
    if (has(own, to))
        return piece == KING && chess_piece_on(position, to) == ROOK && from / 8 == 7 * side &&
                       to / 8 == 7 * side
                   ? check_castling(position, from, to)
                   : "a move may not end on a piece of one's own";
    unsigned victim = to;
    const char *rule = piece == PAWN ? check_pawn(position, from, to, &victim)
                                     : check_piece(position, piece, from, to);
    if (rule)
        return rule;
    if (promotes && (chess_move_promotion(move) == PROMOTION_NONE ||
                     chess_move_promotion(move) > PROMOTION_BISHOP))
        return "a pawn that reaches the last rank must become a queen, rook, bishop or knight";
    const uint64_t enemies = position->sides[!side] & ~chess_bit(victim);
    const uint64_t occupied = enemies | (own & ~chess_bit(from)) | chess_bit(to);
    const unsigned king = piece == KING ? to : chess_king_square(position, side);
    return is_attacked(position, enemies, occupied, king)
               ? "a move may not leave one's own king in check"
               : NULL;
}

void chess_game_candidates(const Game *game, const State *state, MoveVisitor *visit,
                           void *context) {
    for (unsigned from = 0; from < 64; from++) {
        if (!has(chess(state)->sides[state->turn.side], from))
            continue;
        for (unsigned to = 0; to < 64; to++) {
            const Promotion last = to / 8 == 0 || to / 8 == 7 ? PROMOTION_BISHOP : PROMOTION_NONE;
            for (Promotion promotion = PROMOTION_NONE; promotion <= last; promotion++)
                visit(context, chess_move(from, to, promotion));
        }
    }
}
