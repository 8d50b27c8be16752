/* Connect Four. Each side's discs are a bitboard with a spare, empty bit above every column, which
 * keeps lines from wrapping:
 *
 *      5 12 19 26 33 40 47
 *      4 11 18 25 32 39 46
 *      3 10 17 24 31 38 45      A Move is the column, 0..6, and is written 1..7.
 *      2  9 16 23 30 37 44      A position is the rows from the top, as ".../...x... p2", or the
 *      1  8 15 22 29 36 43      columns played, as "4453". Side 0 is x.
 *      0  7 14 21 28 35 42
 */
#include "engine/game/registry.h"
#include "games/common/marks.h"
#include "games/common/table.h"

#include <ctype.h>

enum { COLUMNS = 7, ROWS = 6, CELLS = COLUMNS * ROWS, STRIDE = ROWS + 1 };

#define BOTTOM_ROW UINT64_C(0x40810204081)
#define FIRST_COLUMN UINT64_C(0x3F)
#define BOARD (BOTTOM_ROW * FIRST_COLUMN)

typedef struct {
    Turn turn;
    uint64_t discs[2];
} ConnectFour;

static const uint64_t *discs_of(const State *state) {
    return ((const ConnectFour *)state)->discs;
}

static uint64_t fours_along(uint64_t discs, unsigned step) {
    const uint64_t pairs = discs & discs >> step;
    return pairs & pairs >> 2 * step;
}

static inline bool has_four(uint64_t discs) {
    typedef uint64_t Directions __attribute__((vector_size(4 * sizeof(uint64_t))));
    typedef uint64_t Half __attribute__((vector_size(2 * sizeof(uint64_t))));
    const Directions steps = {1, STRIDE - 1, STRIDE, STRIDE + 1};
    const Directions each = (Directions){0} + discs;
    const Directions pairs = each & each >> steps;
    const Directions fours = pairs & pairs >> 2 * steps;
    const Half either = (Half){fours[0], fours[1]} | (Half){fours[2], fours[3]};
    return (either[0] | either[1]) != 0;
}

static bool connect_four_setup(const Game *game, const OptionValue *options, State *state,
                               Error *error) {
    state->turn.phase = PHASE_MOVE;
    return true;
}

/* For most of a game no column is full, and the answer need not wait for the last move. */
static size_t connect_four_generate(const Game *game, const State *state, Move *moves) {
    static const Move all[COLUMNS] = {0, 1, 2, 3, 4, 5, 6};
    const uint64_t full = (discs_of(state)[0] | discs_of(state)[1]) >> (ROWS - 1) & BOTTOM_ROW;
    if (full)
        return marks_list(~full, COLUMNS, STRIDE, moves);
    memcpy(moves, all, sizeof all);
    return COLUMNS;
}

/* The product gathers the cells of a row into seven neighbouring bits. */
static uint64_t row_of(uint64_t cells, unsigned row) {
    return (cells >> row & BOTTOM_ROW) * UINT64_C(0x1041041041) >> 36 & 0x7F;
}

static inline Move connect_four_random_move(const Game *game, const State *state, Move *moves,
                                            Rng *rng) {
    const uint64_t open = ~(discs_of(state)[0] | discs_of(state)[1]) >> (ROWS - 1) & BOTTOM_ROW;
    if (open == BOTTOM_ROW)
        return rng_below(rng, COLUMNS);
    return marks_draw(row_of(open, 0), rng);
}

static const char *connect_four_check(const Game *game, const State *state, Move move) {
    if (move >= COLUMNS)
        return "the columns are 1 to 7";
    const uint64_t column = FIRST_COLUMN << move * STRIDE;
    const uint64_t held = (discs_of(state)[0] & column) + (discs_of(state)[1] & column);
    return held == column ? "that column is full" : NULL;
}

/* Adding the bottom row carries a bit up to the first free cell of each column. */
static void connect_four_apply(const Game *game, State *state, Move move) {
    ConnectFour *position = (ConnectFour *)state;
    const unsigned side = position->turn.side;
    const uint64_t taken = position->discs[0] | position->discs[1];
    const uint64_t disc = (taken + BOTTOM_ROW) & FIRST_COLUMN << move * STRIDE;
    const bool full = (taken | disc) == BOARD;
    position->discs[side] |= disc;
    position->turn =
        (Turn){!side, (full | has_four(position->discs[side])) ? PHASE_OVER : PHASE_MOVE};
}

static int connect_four_points(const Game *game, const State *state) {
    return has_four(discs_of(state)[0]) - has_four(discs_of(state)[1]);
}

/* The cells that would complete a four. */
static uint64_t completions(uint64_t discs) {
    uint64_t cells = discs << 1 & discs << 2 & discs << 3;
    for (unsigned step = STRIDE - 1; step <= STRIDE + 1; step++) {
        const uint64_t before = discs << step;
        const uint64_t after = discs >> step;
        cells |= before & before << step & (before << 2 * step | after);
        cells |= after & after >> step & (after >> 2 * step | before);
    }
    return cells;
}

/* The fours that the enemy has not spoilt: 1 for each with a disc, and 3 more with two. */
static unsigned open_fours(uint64_t own, uint64_t enemy, unsigned step) {
    const uint64_t open = fours_along(BOARD & ~enemy, step);
    const uint64_t either = own | own >> step;
    const uint64_t both = own & own >> step;
    const uint64_t one = either | either >> 2 * step;
    const uint64_t two = both | both >> 2 * step | (either & either >> 2 * step);
    return bits_count(open & one) + 3 * bits_count(open & two);
}

/* Open fours, the centre column, and threats. As the board fills, the first side gets the odd rows
 * and the second side the even ones, so a threat there counts for more. */
static int side_value(const State *state, unsigned side) {
    const uint64_t own = discs_of(state)[side];
    const uint64_t enemy = discs_of(state)[!side];
    const uint64_t playable = (own | enemy) + BOTTOM_ROW;
    const uint64_t threats = completions(own) & BOARD & ~(own | enemy);
    if (side == state->turn.side && threats & playable)
        return 5000;
    const uint64_t lasting = threats & ~playable;
    unsigned value = 3 * bits_count(own & FIRST_COLUMN << 3 * STRIDE) + 10 * bits_count(lasting) +
                     20 * bits_count(lasting & (BOTTOM_ROW * 0x15) << side);
    for (unsigned step = STRIDE - 1; step <= STRIDE + 1; step++)
        value += open_fours(own, enemy, step);
    return (int)value;
}

static int connect_four_value(const Game *game, const State *state) {
    return side_value(state, 0) - side_value(state, 1);
}

/* The bit of a cell that is counted in reading order. */
static unsigned bit_of(unsigned cell) {
    return cell % COLUMNS * STRIDE + ROWS - 1 - cell / COLUMNS;
}

static void connect_four_format_state(const Game *game, const State *state,
                                      char text[STATE_TEXT_SIZE]) {
    uint64_t marks[2] = {0};
    for (unsigned side = 0; side < 2; side++)
        for (unsigned row = 0; row < ROWS; row++)
            marks[side] = marks[side] << COLUMNS | row_of(discs_of(state)[side], row);
    marks_format_grid(marks, ROWS, COLUMNS, state->turn.side, text);
}

static bool parse_columns(const Game *game, const char *text, State *state, Error *error) {
    for (unsigned played = 1; !scan_end(text); played++) {
        if (!scan_any(&text, "1234567"))
            return FAIL_INPUT(error, "move %u is not a column from 1 to 7", played);
        const Move move = (Move)(text[-1] - '1');
        const char *rule = state->turn.phase == PHASE_OVER ? "the game is over"
                                                           : connect_four_check(game, state, move);
        if (rule)
            return FAIL_INPUT(error, "move %u is illegal: %s", played, rule);
        connect_four_apply(game, state, move);
        scan_any(&text, ",");
    }
    return true;
}

static bool connect_four_parse_state(const Game *game, const char *text, State *state,
                                     Error *error) {
    if (isdigit((unsigned char)*text))
        return parse_columns(game, text, state, error);
    uint64_t *discs = ((ConnectFour *)state)->discs;
    uint64_t marks[2];
    if (!marks_parse_grid(text, CELLS, marks, &state->turn.side, error))
        return false;
    for (unsigned side = 0; side < 2; side++)
        for (uint64_t left = marks[side]; left; left &= left - 1)
            discs[side] |= UINT64_C(1) << bit_of(bits_lowest(left));
    const uint64_t taken = discs[0] | discs[1];
    const uint64_t floating = taken & (taken + BOTTOM_ROW);
    if (floating)
        return FAIL_INPUT(error, "a disc in column %u has nothing under it",
                          bits_lowest(floating) / STRIDE + 1);
    if (has_four(discs[0]) && has_four(discs[1]))
        return FAIL_INPUT(error, "both sides have four in a row");
    if (taken == BOARD || connect_four_points(game, state) != 0)
        state->turn.phase = PHASE_OVER;
    return true;
}

NUMBERED_MOVES(connect_four, "column")

static void connect_four_draw(const Game *game, const State *state, Text *picture) {
    for (unsigned cell = 0; cell < CELLS; cell++)
        text_format(picture, "%s %c%s", cell % COLUMNS == 0 ? "|" : "",
                    marks_symbol(discs_of(state), bit_of(cell), "XO", '.'),
                    cell % COLUMNS == COLUMNS - 1 ? " |\n" : "");
    text_add(picture, "+---------------+\n  1 2 3 4 5 6 7\n");
}

static BoardShape connect_four_board(const Game *game, const State *state,
                                     int8_t cells[BOARD_SIZE_MAX]) {
    for (unsigned cell = 0; cell < CELLS; cell++)
        cells[cell] = marks_seen(discs_of(state), bit_of(cell), state->turn.side);
    return (BoardShape){{ROWS, COLUMNS}};
}

GAME_LOOPS(connect_four_game)

const Game connect_four_game = {
    .name = "connect-four",
    .summary = "drop discs into 7 columns of 6; four in a row wins",
    .instructions =
        "Take turns to drop a disc into a column that is not full; the first player is X. Four\n"
        "of your discs in a row, a column or a diagonal win, and a full board is a draw.\n"
        "Write a move as the column, 1 to 7.\n",
    .state_size = sizeof(ConnectFour),
    .most_moves = COLUMNS,
    .most_points = 1,
    REQUIRED_ENTRIES(connect_four),
    .random_move = connect_four_random_move,
    .value = connect_four_value,
    .loops = connect_four_game_loops,
};

GAME_MODULE(connect_four, .judge = "minimax:depth=8", .clear_lead = 100);
