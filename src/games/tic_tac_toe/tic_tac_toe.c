/* Tic-tac-toe. A Move is the cell, 0..8, and is written 1..9:
 *
 *      1 2 3
 *      4 5 6        A position reads "x.o/.x./... p2". Side 0 is x.
 *      7 8 9
 */
#include "engine/game/registry.h"
#include "games/common/marks.h"
#include "games/common/table.h"

enum { SIDE = 3, CELLS = SIDE * SIDE, ALL_CELLS = 0777 };

typedef struct {
    Turn turn;
    uint64_t marks[2];
} TicTacToe;

static const uint64_t *marks_of(const State *state) {
    return ((const TicTacToe *)state)->marks;
}

/* In octal, a digit is a row. */
#define HOLDS(cells, line) (((cells) & (line)) == (line))
#define HAS_LINE(cells)                                                                            \
    (HOLDS(cells, 0007) | HOLDS(cells, 0070) | HOLDS(cells, 0700) | HOLDS(cells, 0111) |           \
     HOLDS(cells, 0222) | HOLDS(cells, 0444) | HOLDS(cells, 0421) | HOLDS(cells, 0124))

static bool has_line(uint64_t cells) {
    static const bool table[ALL_CELLS + 1] = {BITS_TABLE(HAS_LINE, 0), BITS_TABLE(HAS_LINE, 256)};
    return table[cells & ALL_CELLS];
}

static void update_phase(TicTacToe *position) {
    const uint64_t *marks = position->marks;
    const bool over =
        has_line(marks[0]) || has_line(marks[1]) || (marks[0] | marks[1]) == ALL_CELLS;
    position->turn.phase = over ? PHASE_OVER : PHASE_MOVE;
}

static bool tic_tac_toe_setup(const Game *game, const OptionValue *options, State *state,
                              Error *error) {
    update_phase((TicTacToe *)state);
    return true;
}

static size_t tic_tac_toe_generate(const Game *game, const State *state, Move *moves) {
    return marks_list(~(marks_of(state)[0] | marks_of(state)[1]), CELLS, 1, moves);
}

static inline Move tic_tac_toe_random_move(const Game *game, const State *state, Move *moves,
                                           Rng *rng) {
    return marks_draw(ALL_CELLS & ~(marks_of(state)[0] | marks_of(state)[1]), rng);
}

static const char *tic_tac_toe_check(const Game *game, const State *state, Move move) {
    if (move >= CELLS)
        return "the cells are 1 to 9";
    if (marks_of(state)[0] >> move & 1)
        return "that cell already holds an x";
    return marks_of(state)[1] >> move & 1 ? "that cell already holds an o" : NULL;
}

static void tic_tac_toe_apply(const Game *game, State *state, Move move) {
    TicTacToe *position = (TicTacToe *)state;
    const unsigned side = position->turn.side;
    const uint64_t own = position->marks[side] | UINT64_C(1) << move;
    const bool full = (own | position->marks[!side]) == ALL_CELLS;
    position->marks[side] = own;
    position->turn = (Turn){!side, (full | has_line(own)) ? PHASE_OVER : PHASE_MOVE};
}

static int tic_tac_toe_points(const Game *game, const State *state) {
    return has_line(marks_of(state)[0]) - has_line(marks_of(state)[1]);
}

/* Lines that only one side has entered; two marks count for most when it is that side's turn. */
static int tic_tac_toe_value(const Game *game, const State *state) {
    static const uint16_t lines[] = {0007, 0070, 0700, 0111, 0222, 0444, 0421, 0124};
    static const int worth[2][SIDE + 1] = {{0, 10, 30, 0}, {0, 10, 500, 0}};
    int value = 0;
    for (unsigned side = 0; side < 2; side++)
        for (size_t i = 0; i < COUNT_OF(lines); i++)
            if (!(marks_of(state)[!side] & lines[i]))
                value +=
                    (side ? -1 : 1) *
                    worth[side == state->turn.side][bits_count(marks_of(state)[side] & lines[i])];
    return value;
}

static void tic_tac_toe_format_state(const Game *game, const State *state,
                                     char text[STATE_TEXT_SIZE]) {
    marks_format_grid(marks_of(state), SIDE, SIDE, state->turn.side, text);
}

static bool tic_tac_toe_parse_state(const Game *game, const char *text, State *state,
                                    Error *error) {
    TicTacToe *position = (TicTacToe *)state;
    if (!marks_parse_grid(text, CELLS, position->marks, &position->turn.side, error))
        return false;
    update_phase(position);
    return !has_line(position->marks[0]) || !has_line(position->marks[1]) ||
           FAIL_INPUT(error, "both sides have three in a row");
}

NUMBERED_MOVES(tic_tac_toe, "cell")

static void tic_tac_toe_draw(const Game *game, const State *state, Text *picture) {
    for (unsigned cell = 0; cell < CELLS; cell++) {
        if (cell > 0 && cell % SIDE == 0)
            text_add(picture, "---+---+---\n");
        text_format(picture, " %c%s", marks_symbol(marks_of(state), cell, "XO", (char)('1' + cell)),
                    cell % SIDE == SIDE - 1 ? "\n" : " |");
    }
}

static BoardShape tic_tac_toe_board(const Game *game, const State *state,
                                    int8_t cells[BOARD_SIZE_MAX]) {
    for (unsigned cell = 0; cell < CELLS; cell++)
        cells[cell] = marks_seen(marks_of(state), cell, state->turn.side);
    return (BoardShape){{SIDE, SIDE}};
}

static uint64_t tic_tac_toe_index_size(const Game *game, const State *root) {
    return marks_index_size(CELLS);
}

static uint64_t tic_tac_toe_index_of(const Game *game, const State *root, const State *state) {
    return marks_index_of(marks_of(state), state->turn.side, CELLS);
}

/* The last number is the empty board, so the search always ends on a position. */
static uint64_t tic_tac_toe_index_seek(const Game *game, const State *root, uint64_t index,
                                       State *state) {
    TicTacToe *position = (TicTacToe *)state;
    while (!marks_index_at(index, CELLS, position->marks, &position->turn.side))
        index++;
    update_phase(position);
    return index;
}

GAME_LOOPS(tic_tac_toe_game)

const Game tic_tac_toe_game = {
    .name = "tic-tac-toe",
    .summary = "three in a row on a 3 by 3 board",
    .instructions =
        "Take turns to mark a free cell; the first player is X. Three of your marks in a\n"
        "row, a column or a diagonal win, and a full board without them is a draw.\n"
        "Write a move as the cell's number, 1 to 9 in reading order.\n",
    .state_size = sizeof(TicTacToe),
    .most_moves = CELLS,
    .most_points = 1,
    REQUIRED_ENTRIES(tic_tac_toe),
    .random_move = tic_tac_toe_random_move,
    .value = tic_tac_toe_value,
    .index_size = tic_tac_toe_index_size,
    .index_of = tic_tac_toe_index_of,
    .index_seek = tic_tac_toe_index_seek,
    .index_descends = true,
    .loops = tic_tac_toe_game_loops,
};

GAME_MODULE(tic_tac_toe, .clear_lead = 250);
