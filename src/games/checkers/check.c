/* The rule checker. It has a geometry of its own, the whole 8 by 8 board with cell 8 * row +
 * column, so that a mistake in the generator's shifts is not repeated here. */
#include "base/bits.h"
#include "games/checkers/checkers.h"

typedef struct {
    uint64_t own, enemies, kings;
    int forward; /* the change of row when a man of the mover's steps */
} Board;

/* Closes the gaps, moves each square to twice its number, and indents every other row. */
static ALWAYS_INLINE uint64_t cells_of(uint64_t bits, bool by_ranks) {
    if (by_ranks)
        return ranks_carry(bits, CHECKERS_BOARD, UINT64_C(0x55AA55AA55AA55AA));
    uint64_t cells = (bits >> 1 & 0xFF) | (bits << 6 & 0xFF0000) |
                     (bits << 13 & UINT64_C(0xFF) << 32) | (bits << 20 & UINT64_C(0xFF) << 48);
    cells = (cells | cells << 4) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    cells = (cells | cells << 2) & UINT64_C(0x3333333333333333);
    cells = (cells | cells << 1) & UINT64_C(0x5555555555555555);
    return cells + (cells & UINT64_C(0x00FF00FF00FF00FF));
}

static ALWAYS_INLINE Board board_of(const Checkers *position, bool by_ranks) {
    const unsigned side = position->turn.side;
    return (Board){cells_of(position->pieces[side], by_ranks),
                   cells_of(position->pieces[!side], by_ranks), cells_of(position->kings, by_ranks),
                   1 - 2 * (int)side};
}

static int cell_of(unsigned bit) {
    static const uint8_t cells[] = {
        0, 1,  3,  5,  7,  8,  10, 12, 14, /* each line is a gap, and then two rows */
        0, 17, 19, 21, 23, 24, 26, 28, 30, //
        0, 33, 35, 37, 39, 40, 42, 44, 46, //
        0, 49, 51, 53, 55, 56, 58, 60, 62,
    };
    return cells[bit];
}

static uint64_t only(int cell) {
    return UINT64_C(1) << cell;
}

static inline bool can_capture(const Board *board, uint64_t pieces) {
    const uint64_t prey = board->enemies & UINT64_C(0x007E7E7E7E7E7E00); /* not on the rim */
    const uint64_t down = board->forward > 0 ? pieces : pieces & board->kings;
    const uint64_t up = board->forward < 0 ? pieces : pieces & board->kings;
    const uint64_t landings = (down << 7 & prey) << 7 | (down << 9 & prey) << 9 |
                              (up >> 7 & prey) >> 7 | (up >> 9 & prey) >> 9;
    return (landings & ~(board->own | board->enemies)) != 0;
}

/* Judges one step or jump. Between two dark cells, no such distance can wrap round the board. */
static inline const char *check_hop(const Board *board, int from, int to) {
    if (!(only(abs(to - from)) & (only(7) | only(9) | only(14) | only(18))))
        return "a piece steps one square diagonally, or jumps two";
    if ((board->own | board->enemies) & only(to))
        return "a piece must land on an empty square";
    const bool is_king = board->kings >> from & 1;
    return (!is_king & ((to - from) * board->forward < 0)) ? "only a king may go backward" : NULL;
}

static bool is_square(unsigned bit) {
    return CHECKERS_BOARD >> bit & 1;
}

/* A man is not crowned here, so it can go no further. */
static ALWAYS_INLINE const char *check(Board board, Move move) {
    if (!is_square(checkers_path_head(move)) ||
        !(board.own & only(cell_of(checkers_path_head(move)))))
        return "a move must start on a piece of one's own";
    int at = cell_of(checkers_path_head(move));
    Move rest = move >> PATH_BITS;
    do {
        if (!is_square(checkers_path_head(rest)))
            return "the squares are 1 to 32";
        const int to = cell_of(checkers_path_head(rest));
        const char *rule = check_hop(&board, at, to);
        if (rule)
            return rule;
        if (abs(to - at) <= 9)
            return move >> 2 * PATH_BITS            ? "only jumps may be chained"
                   : can_capture(&board, board.own) ? "a capture is possible, and so must be made"
                                                    : NULL;
        if (!(board.enemies & only((at + to) / 2)))
            return "a jump must pass over an enemy piece";
        board.enemies ^= only((at + to) / 2);
        board.own ^= only(at) | only(to);
        board.kings = (board.kings & ~only(to)) | (board.kings >> at & 1) << to;
        at = to;
    } while (rest >>= PATH_BITS);
    return can_capture(&board, only(at)) ? "a piece must go on jumping while it can" : NULL;
}

CPU_MODERN static const char *check_by_ranks(const State *state, Move move) {
    return check(board_of(checkers(state), true), move);
}

static NEVER_INLINE const char *check_portably(const State *state, Move move) {
    return check(board_of(checkers(state), false), move);
}

const char *checkers_check(const Game *game, const State *state, Move move) {
    return ranks_are_quick ? check_by_ranks(state, move) : check_portably(state, move);
}

typedef struct {
    uint64_t enemies;
    MoveVisitor *visit;
    void *context;
} Walk;

/* Every way on from `path`, in any direction, that passes over enemy pieces. */
static void visit_jumps(const Walk *walk, Move path, unsigned length, int at) {
    for (unsigned square = 1; square <= SQUARES && length < PATH_MAX_SQUARES; square++) {
        const unsigned bit = checkers_bit_of(square);
        const int to = cell_of(bit);
        if (abs(to / 8 - at / 8) != 2 || abs(to % 8 - at % 8) != 2 ||
            !(walk->enemies & only((at + to) / 2)))
            continue;
        const Move longer = path | (Move)bit << PATH_BITS * length;
        Walk onward = *walk;
        onward.enemies ^= only((at + to) / 2);
        walk->visit(walk->context, longer);
        visit_jumps(&onward, longer, length + 1, to);
    }
}

void checkers_candidates(const Game *game, const State *state, MoveVisitor *visit, void *context) {
    const Walk walk = {board_of(checkers(state), false).enemies, visit, context};
    for (unsigned from = 1; from <= SQUARES; from++) {
        const unsigned bit = checkers_bit_of(from);
        for (unsigned to = 1; to <= SQUARES; to++)
            visit(context, bit | checkers_bit_of(to) << PATH_BITS);
        visit_jumps(&walk, bit, 1, cell_of(bit));
    }
}
