/* The rules of chess and Chess960. White is side 0. A set of squares is 64 bits:
 *
 *     8   56 57 58 59 60 61 62 63
 *     :    :                    :
 *     2    8  9 10 11 12 13 14 15
 *     1    0  1  2  3  4  5  6  7
 *          a  b  c  d  e  f  g  h
 *
 * A Move is the square reached in bits 0 to 5, the square left in bits 6 to 11, and a Promotion
 * above them, so all but a promotion to a bishop fit in two bytes of LEB128. Castling is the king
 * moving onto its own rook, in both variants.
 *
 * A position knows nothing of those before it. Whoever keeps the history draws the game when a
 * chess_repetition_key comes up for the third time. */
#pragma once

#include "base/bits.h"
#include "engine/game/game.h"

enum { WHITE, BLACK };
enum { FILE_A, FILE_B, FILE_C, FILE_D, FILE_E, FILE_F, FILE_G, FILE_H };

enum {
    CHESS_PIECES_MAX = 16, /* of one side */
    /* Real games stop at 218 moves. This allows a composer a king and 15 queens of 27 moves each,
     * and the generator its scribbling. */
    CHESS_MOVES_MAX = 424,
    CHESS_QUIET_LIMIT = 100,
    CHESS_STARTS = 960,
    CHESS_USUAL_START = 518,
};

#define CHESS_FILE_A UINT64_C(0x0101010101010101)
#define CHESS_FILE_H (CHESS_FILE_A << 7)
#define CHESS_BACK_RANKS UINT64_C(0xFF000000000000FF)
#define CHESS_DARK_SQUARES UINT64_C(0xAA55AA55AA55AA55)

typedef enum { PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, NO_PIECE } Piece;

typedef enum {
    PROMOTION_NONE,
    PROMOTION_QUEEN,
    PROMOTION_KNIGHT,
    PROMOTION_ROOK,
    PROMOTION_BISHOP,
} Promotion;

typedef enum {
    CHESS_UNFINISHED,
    CHESS_CHECKMATE,
    CHESS_STALEMATE,
    CHESS_INSUFFICIENT_MATERIAL,
    CHESS_FIFTY_MOVES,
} ChessEnding;

/* One cache line with no padding, so that equal positions are equal bytes. */
typedef struct {
    Turn turn;
    uint8_t castling[2];    /* by side: the files of the rooks that may still castle, a bit each */
    uint8_t en_passant : 7; /* where a pawn may legally capture en passant, or 0 */
    uint8_t is_960 : 1;     /* it changes only how positions and moves are spelt */
    uint8_t quiet;          /* moves of either side since a capture or a pawn's move */
    uint16_t move_number;   /* from 1; it rises after Black's move */
    uint64_t sides[2];
    uint64_t pawns, knights;
    uint64_t diagonals; /* bishops and queens */
    uint64_t straights; /* rooks and queens; a king is a piece in none of the four sets */
    uint64_t threats;   /* the enemies that give check, and the mover's pinned pieces */
} Chess;

extern const Game chess_game;

static inline const Chess *chess(const State *state) {
    return (const Chess *)state;
}

static inline const char *chess_side_name(unsigned side) {
    return side == WHITE ? "White" : "Black";
}

static inline uint64_t chess_bit(unsigned square) {
    return UINT64_C(1) << square;
}

/* The square on the back rank of `side`. */
static inline unsigned chess_home(unsigned side, unsigned file) {
    return 56 * side + file;
}

static inline uint64_t chess_occupied(const Chess *position) {
    return position->sides[WHITE] | position->sides[BLACK];
}

static inline uint64_t chess_kings(const Chess *position) {
    return chess_occupied(position) &
           ~(position->pawns | position->knights | position->diagonals | position->straights);
}

static inline unsigned chess_king_square(const Chess *position, unsigned side) {
    return bits_lowest(chess_kings(position) & position->sides[side]);
}

static inline bool chess_in_check(const Chess *position) {
    return (position->threats & position->sides[!position->turn.side]) != 0;
}

static inline Piece chess_piece_on(const Chess *position, unsigned square) {
    const uint64_t bit = chess_bit(square);
    if (position->pawns & bit)
        return PAWN;
    if (position->knights & bit)
        return KNIGHT;
    if (position->diagonals & bit)
        return position->straights & bit ? QUEEN : BISHOP;
    if (position->straights & bit)
        return ROOK;
    return chess_occupied(position) & bit ? KING : NO_PIECE;
}

static inline Move chess_move(unsigned from, unsigned to, Promotion promotion) {
    return to | from << 6 | (Move)promotion << 12;
}

static inline unsigned chess_move_from(Move move) {
    return move >> 6 & 63;
}

static inline unsigned chess_move_to(Move move) {
    return move & 63;
}

/* A Promotion, unless the move is garbage. */
static inline uint64_t chess_move_promotion(Move move) {
    return move >> 12;
}

/* Start number 0 to CHESS_STARTS - 1, in the standard numbering of Chess960. */
Chess chess_start(unsigned number, bool is_960);

/* To set up a position: place the pieces on empty squares, one king for each side, fill in the
 * small fields, and settle it. Settling finds the threats and the phase, and forgets an en passant
 * square that no pawn can use. */
void chess_place(Chess *position, unsigned side, Piece piece, unsigned square);
void chess_settle(Chess *position);

/* Lists the legal moves in a fixed order and returns how many, taking no notice of draws. It may
 * scribble on all the entries. */
size_t chess_generate(const Chess *position, Move moves[CHESS_MOVES_MAX]);
size_t chess_game_count(const Game *game, const State *state, Move *moves);

/* NULL if `move`, which may be any 64 bits, is legal, or else the rule that it breaks. */
const char *chess_check(const Chess *position, Move move);

/* Visits every move that could conceivably be legal. */
void chess_game_candidates(const Game *game, const State *state, MoveVisitor *visit, void *context);

/* Plays a legal move. */
void chess_apply(Chess *position, Move move);

/* Where several endings hold, the first in the enum's order. */
ChessEnding chess_ending(const Chess *position);
extern const char *const chess_ending_names[];

/* Equal for positions that the rule of repetition counts as the same: pieces, side to move,
 * castling rights and legal en passant capture. Only the last `quiet` positions can match. */
uint64_t chess_repetition_key(const Chess *position);

/* How good an unfinished position looks for White, in hundredths of a pawn. */
int chess_game_value(const Game *game, const State *state);
