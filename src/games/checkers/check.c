/* The rule checker. It has a geometry of its own, the whole 8 by 8 board with cell 8 * row +
 * column, so that a mistake in the generator's shifts is not repeated here. */
#include "games/checkers/checkers.h"

typedef struct {
    uint64_t own, enemies, kings;
    int forward; /* the change of row when a man of the mover's steps */
} Board;

typedef uint64_t Sets __attribute__((vector_size(2 * sizeof(uint64_t))));

/* Closes the gaps, moves each square to twice its number, and indents every other row. */
static inline Sets cells_of(Sets bits) {
    Sets cells = (bits >> 1 & 0xFF) | (bits << 6 & 0xFF0000) | (bits << 13 & UINT64_C(0xFF) << 32) |
                 (bits << 20 & UINT64_C(0xFF) << 48);
    cells = (cells | cells << 4) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    cells = (cells | cells << 2) & UINT64_C(0x3333333333333333);
    cells = (cells | cells << 1) & UINT64_C(0x5555555555555555);
    return cells + (cells & UINT64_C(0x00FF00FF00FF00FF));
}

static inline Board board_of(const Checkers *position) {
    const unsigned side = position->turn.side;
    const Sets pieces = cells_of((Sets){position->pieces[side], position->pieces[!side]});
    const uint64_t kings = position->kings ? cells_of((Sets){position->kings})[0] : 0;
    return (Board){pieces[0], pieces[1], kings, 1 - 2 * (int)side};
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

/* Judges one step or jump, and plays it. A man is not crowned here, so it can go no further. */
static inline const char *play_hop(Board *board, int from, int to, bool *jumped) {
    const int rows = (to >> 3) - (from >> 3);
    const uint64_t king = board->kings >> from & 1;
    if (abs(rows) != abs((to & 7) - (from & 7)) || abs(rows) > 2)
        return "a piece steps one square diagonally, or jumps two";
    if ((board->own | board->enemies) & only(to))
        return "a piece must land on an empty square";
    if (!king & (rows * board->forward < 0))
        return "only a king may go backward";
    *jumped = abs(rows) == 2;
    const uint64_t captured = (uint64_t)*jumped << ((from + to) >> 1);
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
    const Board before = board_of(checkers(state));
    Board board = before;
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
    if (!jumped)
        return can_capture(&before, before.own) ? "a capture is possible, and so must be made"
                                                : NULL;
    return can_capture(&board, only(at)) ? "a piece must go on jumping while it can" : NULL;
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
    const Walk walk = {board_of(checkers(state)).enemies, visit, context};
    for (unsigned from = 1; from <= SQUARES; from++) {
        const unsigned bit = checkers_bit_of(from);
        for (unsigned to = 1; to <= SQUARES; to++)
            visit(context, bit | checkers_bit_of(to) << PATH_BITS);
        visit_jumps(&walk, bit, 1, cell_of(bit));
    }
}
