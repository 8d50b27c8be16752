/* Tic-tac-toe as a library, with only the entries that are required. A test spoils it by defining
 * IN_MOVES or IN_PLAY as statements, or ENTRIES as more of the table. */
#include <arena/game.h>

#ifndef IN_MOVES
#define IN_MOVES
#endif
#ifndef IN_PLAY
#define IN_PLAY
#endif
#ifndef ENTRIES
#define ENTRIES
#endif

typedef struct {
    uint16_t marks[2]; /* in octal, a digit is a row */
    uint16_t played;
} Board;

static bool has_line(unsigned marks) {
    return (marks & marks >> 1 & marks >> 2 & 0111) || (marks & marks >> 3 & marks >> 6) ||
           (marks & 0421) == 0421 || (marks & 0124) == 0124;
}

static ArenaTurn start(void *position, const int64_t *options) {
    return ARENA_SIDE_0;
}

static size_t list_moves(const void *position, ArenaMove moves[ARENA_MOVES_MAX]) {
    const Board *board = position;
    size_t count = 0;
    for (unsigned cell = 0; cell < 9; cell++)
        if (!((board->marks[0] | board->marks[1]) >> cell & 1))
            moves[count++] = cell + 1;
    IN_MOVES;
    return count;
}

static ArenaTurn play(void *position, ArenaMove move) {
    Board *board = position;
    IN_PLAY;
    const int side = board->played++ % 2;
    board->marks[side] |= (uint16_t)(1 << (move - 1));
    return has_line(board->marks[side]) || board->played == 9 ? ARENA_FINISHED : (ArenaTurn)!side;
}

static int result(const void *position) {
    const Board *board = position;
    return has_line(board->marks[0]) - has_line(board->marks[1]);
}

const ArenaRules arena_rules = {.version = ARENA_GAME_VERSION,
                                .name = "noughts",
                                .position_size = sizeof(Board),
                                .start = start,
                                .moves = list_moves,
                                .play = play,
                                .result = result,
                                ENTRIES};
