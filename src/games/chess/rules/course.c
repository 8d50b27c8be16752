/* The course of a game of chess: the start, playing a move, and the ways in which it ends. */
#include "games/chess/rules/attacks.h"

void chess_place(Chess *position, unsigned side, Piece piece, unsigned square) {
    const uint64_t bit = chess_bit(square);
    position->sides[side] |= bit;
    position->pawns |= piece == PAWN ? bit : 0;
    position->knights |= piece == KNIGHT ? bit : 0;
    position->diagonals |= piece == BISHOP || piece == QUEEN ? bit : 0;
    position->straights |= piece == ROOK || piece == QUEEN ? bit : 0;
}

/* Puts a piece of each side on the first empty file after `skipped` others, and returns it. */
static unsigned place_pair(Chess *position, Piece piece, uint64_t files, unsigned skipped) {
    files &= ~position->sides[WHITE];
    while (skipped-- > 0)
        files &= files - 1;
    const unsigned file = bits_lowest(files);
    for (unsigned side = WHITE; side <= BLACK; side++) {
        chess_place(position, side, piece, chess_home(side, file));
        chess_place(position, side, PAWN, chess_home(side, file) ^ 8);
    }
    return file;
}

Chess chess_start(unsigned number, bool is_960) {
    static const uint8_t knights[10][2] = {{0, 0}, {0, 1}, {0, 2}, {0, 3}, {1, 1},
                                           {1, 2}, {1, 3}, {2, 2}, {2, 3}, {3, 3}};
    const uint64_t anywhere = attack_rank_of(0);
    Chess position = {.is_960 = is_960, .move_number = 1};
    place_pair(&position, BISHOP, ~CHESS_DARK_SQUARES, number % 4);
    place_pair(&position, BISHOP, CHESS_DARK_SQUARES, number / 4 % 4);
    place_pair(&position, QUEEN, anywhere, number / 16 % 6);
    place_pair(&position, KNIGHT, anywhere, knights[number / 96][0]);
    place_pair(&position, KNIGHT, anywhere, knights[number / 96][1]);
    place_pair(&position, KING, anywhere, 1);
    uint64_t rooks = chess_bit(place_pair(&position, ROOK, anywhere, 0));
    rooks |= chess_bit(place_pair(&position, ROOK, anywhere, 0));
    position.castling[WHITE] = position.castling[BLACK] = (uint8_t)rooks;
    return position;
}

static ALWAYS_INLINE uint64_t threats_to(const Chess *position, unsigned side) {
    const unsigned king = chess_king_square(position, side);
    const Reach *reach = attack_reach(king);
    const uint64_t enemies = position->sides[!side];
    uint64_t threats =
        enemies & ((reach->knight & position->knights) | (reach->pawn[side] & position->pawns));
    uint64_t aiming =
        enemies & ((reach->bishop & position->diagonals) | (reach->rook & position->straights));
    for (; aiming; aiming &= aiming - 1) {
        const uint64_t shield =
            attack_between(king, bits_lowest(aiming)) & chess_occupied(position);
        if (!shield)
            threats |= aiming & -aiming;
        else if (!(shield & (shield - 1)))
            threats |= shield & ~enemies;
    }
    return threats;
}

static bool can_move(const Chess *position) {
    const unsigned side = position->turn.side;
    const unsigned king = chess_king_square(position, side);
    const uint64_t occupied = chess_occupied(position) ^ chess_bit(king);
    for (uint64_t rest = attack_reach(king)->king & ~position->sides[side]; rest; rest &= rest - 1)
        if (!attack_hits(position, !side, bits_lowest(rest), occupied))
            return true;
    Move moves[CHESS_MOVES_MAX];
    return chess_generate(position, moves) > 0;
}

/* Nothing but kings and one knight, or kings and bishops of one colour. */
static bool lacks_material(const Chess *position) {
    const uint64_t knights = position->knights;
    const uint64_t bishops = position->diagonals;
    if (position->pawns | position->straights)
        return false;
    if (knights)
        return !bishops && !(knights & (knights - 1));
    return !(bishops & CHESS_DARK_SQUARES) || !(bishops & ~CHESS_DARK_SQUARES);
}

ChessEnding chess_ending(const Chess *position) {
    if (!can_move(position))
        return chess_in_check(position) ? CHESS_CHECKMATE : CHESS_STALEMATE;
    if (lacks_material(position))
        return CHESS_INSUFFICIENT_MATERIAL;
    return position->quiet >= CHESS_QUIET_LIMIT ? CHESS_FIFTY_MOVES : CHESS_UNFINISHED;
}

const char *const chess_ending_names[] = {
    "unfinished", "checkmate", "stalemate", "insufficient material", "fifty moves", NULL};

NEVER_INLINE void chess_settle(Chess *position) {
    position->threats = threats_to(position, position->turn.side);
    if (position->en_passant && !attack_en_passant(position))
        position->en_passant = 0;
    position->turn.phase = chess_ending(position) == CHESS_UNFINISHED ? PHASE_MOVE : PHASE_OVER;
}

static void clear_squares(Chess *position, uint64_t squares) {
    position->sides[WHITE] &= ~squares;
    position->sides[BLACK] &= ~squares;
    position->pawns &= ~squares;
    position->knights &= ~squares;
    position->diagonals &= ~squares;
    position->straights &= ~squares;
}

static void castle(Chess *position, unsigned side, unsigned king, unsigned rook) {
    clear_squares(position, chess_bit(king) | chess_bit(rook));
    chess_place(position, side, KING, chess_home(side, rook > king ? FILE_G : FILE_C));
    chess_place(position, side, ROOK, chess_home(side, rook > king ? FILE_F : FILE_D));
    position->castling[side] = 0;
}

static void promote(Chess *position, unsigned side, Move move) {
    static const Piece pieces[] = {PAWN, QUEEN, KNIGHT, ROOK, BISHOP};
    position->pawns ^= chess_bit(chess_move_to(move));
    chess_place(position, side, pieces[chess_move_promotion(move)], chess_move_to(move));
}

static ALWAYS_INLINE void move_pawn(Chess *position, unsigned side, Move move,
                                    unsigned en_passant) {
    const unsigned from = chess_move_from(move);
    const unsigned to = chess_move_to(move);
    const uint64_t behind = attack_ahead(!side, chess_bit(to));
    position->pawns ^= chess_bit(from) | chess_bit(to);
    position->quiet = 0;
    if (chess_move_promotion(move))
        promote(position, side, move);
    else if (to == en_passant)
        clear_squares(position, behind);
    else if (attack_reach(to ^ 8)->pawn[side] & position->pawns & position->sides[!side] &&
             (from ^ to) == 16)
        position->en_passant = (to ^ 8) & 63;
}

static ALWAYS_INLINE void move_piece(Chess *position, unsigned side, Move move,
                                     unsigned en_passant) {
    const uint64_t start = chess_bit(chess_move_from(move));
    const uint64_t end = chess_bit(chess_move_to(move));
    const uint64_t both = start | end;
    if (position->sides[!side] & end) {
        clear_squares(position, end);
        position->castling[!side] &= (uint8_t) ~(end >> chess_home(!side, FILE_A));
        position->quiet = 0;
    }
    position->sides[side] ^= both;
    if (position->pawns & start) {
        move_pawn(position, side, move, en_passant);
    } else if (position->knights & start) {
        position->knights ^= both;
    } else if ((position->diagonals | position->straights) & start) {
        position->diagonals ^= position->diagonals & start ? both : 0;
        position->straights ^= position->straights & start ? both : 0;
        position->castling[side] &= (uint8_t) ~(start >> chess_home(side, FILE_A));
    } else {
        position->castling[side] = 0;
    }
}

static ALWAYS_INLINE void apply_for(Chess *position, unsigned side, Move move) {
    const unsigned en_passant = position->en_passant;
    position->en_passant = 0;
    position->quiet++;
    if (position->sides[side] & chess_bit(chess_move_to(move)))
        castle(position, side, chess_move_from(move), chess_move_to(move));
    else
        move_piece(position, side, move, en_passant);
    position->turn.side = !side;
    if (side == BLACK && position->move_number < UINT16_MAX)
        position->move_number++;

    /* A pawn that is free to step forward nearly always shows that the game goes on. */
    const uint64_t threats = position->threats = threats_to(position, !side);
    const uint64_t pawns = position->pawns & position->sides[!side] & ~threats;
    if (threats & position->sides[side] ||
        !(attack_ahead(!side, pawns) & ~chess_occupied(position)) || position->en_passant ||
        position->quiet >= CHESS_QUIET_LIMIT)
        chess_settle(position);
}

static ALWAYS_INLINE void apply(Chess *position, Move move) {
    position->turn.side == WHITE ? apply_for(position, WHITE, move)
                                 : apply_for(position, BLACK, move);
}

CPU_MODERN static void apply_modern(Chess *position, Move move) {
    apply(position, move);
}

void chess_apply(Chess *position, Move move) {
    cpu_is_modern() ? apply_modern(position, move) : apply(position, move);
}

uint64_t chess_repetition_key(const Chess *position) {
    const uint64_t rights = position->turn.side | (uint64_t)position->en_passant << 8 |
                            (uint64_t)position->castling[WHITE] << 16 |
                            (uint64_t)position->castling[BLACK] << 24;
    const uint64_t words[] = {rights,
                              position->sides[WHITE],
                              position->sides[BLACK],
                              position->pawns,
                              position->knights,
                              position->diagonals,
                              position->straights};
    uint64_t key = 0;
    UNROLLED (size_t i = 0; i < COUNT_OF(words); i++)
        key += hash_mix(words[i] + (i + 1) * HASH_GOLDEN);
    return key;
}
