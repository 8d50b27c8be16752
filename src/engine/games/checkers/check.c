/* The rule checker. It has a geometry of its own, the whole 8 by 8 board with cell 8 * row +
 * column, so that a mistake in the generator's shifts is not repeated here. */
#include "engine/games/checkers/checkers.h"

#include <stdlib.h>

typedef struct {
    uint64_t own, enemies, kings;
    int forward; /* the change of row when a man of the mover's steps */
} Board;

/* Closes the gaps, moves each square to twice its number, and indents every other row. */
static inline uint64_t cells_of(uint64_t bits) {
    uint64_t cells = (bits >> 1 & 0xFF) | (bits >> 10 & 0xFF) << 16 | (bits >> 19 & 0xFF) << 32 |
                     (bits >> 28 & 0xFF) << 48;
    cells = (cells | cells << 4) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    cells = (cells | cells << 2) & UINT64_C(0x3333333333333333);
    cells = (cells | cells << 1) & UINT64_C(0x5555555555555555);
    return cells + (cells & UINT64_C(0x00FF00FF00FF00FF));
}

static int cell_of(unsigned bit) {
    const unsigned square = checkers_square_of(bit) - 1;
    return (int)(2 * square + (square / 4 % 2 == 0));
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

/* Judges one step or jump, and plays it. A man is not crowned here, so it can go no further. */
static inline const char *play_hop(Board *board, int from, int to, bool *jumped) {
    const int rows = to / 8 - from / 8;
    const uint64_t king = board->kings >> from & 1;
    if (abs(rows) != abs(to % 8 - from % 8) || abs(rows) > 2)
        return "a piece steps one square diagonally, or jumps two";
    if ((board->own | board->enemies) & only(to))
        return "a piece must land on an empty square";
    if (!king & (rows * board->forward < 0))
        return "only a king may go backward";
    *jumped = abs(rows) == 2;
    const uint64_t captured = (uint64_t)*jumped << (from + to) / 2;
    if (captured & ~board->enemies)
        return "a jump must pass over an enemy piece";
    board->enemies ^= captured;
    board->own ^= only(from) | only(to);
    board->kings = (board->kings & ~only(to)) | king << to;
    return NULL;
}

static bool is_square(unsigned bit) {
    return CHECKERS_BOARD >> bit & 1;
}

const char *checkers_check(const Game *game, const State *state, Move move) {
    const Checkers *position = checkers(state);
    const unsigned side = position->turn.side;
    Board board = {cells_of(position->pieces[side]), cells_of(position->pieces[!side]),
                   cells_of(position->kings), 1 - 2 * (int)side};
    const bool must_capture = can_capture(&board, board.own);
    if (!is_square(checkers_path_head(move)) ||
        !(board.own & only(cell_of(checkers_path_head(move)))))
        return "a move must start on a piece of one's own";
    int at = cell_of(checkers_path_head(move));
    bool jumped = false;
    Move rest = move >> PATH_BITS;
    do {
        if (!is_square(checkers_path_head(rest)))
            return "the squares are 1 to 32";
        const int to = cell_of(checkers_path_head(rest));
        const char *rule = play_hop(&board, at, to, &jumped);
        if (rule)
            return rule;
        if (!jumped & (move >> 2 * PATH_BITS != 0))
            return "only jumps may be chained";
        at = to;
        rest >>= PATH_BITS;
    } while (rest);
    if (must_capture & !jumped)
        return "a capture is possible, and so must be made";
    return (jumped & can_capture(&board, only(at))) ? "a piece must go on jumping while it can"
                                                    : NULL;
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
    const Walk walk = {cells_of(checkers(state)->pieces[!state->turn.side]), visit, context};
    for (unsigned from = 1; from <= SQUARES; from++) {
        const unsigned bit = checkers_bit_of(from);
        for (unsigned to = 1; to <= SQUARES; to++)
            visit(context, bit | checkers_bit_of(to) << PATH_BITS);
        visit_jumps(&walk, bit, 1, cell_of(bit));
    }
}
