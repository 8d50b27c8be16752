/* Hex, as an example of a game of your own in a shared library.
 *
 *     cc -O2 -shared -fPIC $(pkg-config --cflags arena) hex.c -o hex.so
 *     arena verify --game plugin:./hex.so
 *     arena --game plugin:./hex.so:size=5 --a minimax:depth=4 --b mcts
 *
 * A move is row * SIZE_MOST + column, and is written as a letter and a number, such as c2. A
 * position is written as its rows from the top, such as "x../.o./...". */
#include <arena/game.h>

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE_MOST = 11, FAR = 100 };

/* A bit for each cell of each row. Side 0 joins top to bottom, and side 1 left to right. Side 1's
 * rows are the board's columns, so that one function serves both. */
typedef struct {
    uint16_t rows[2][SIZE_MOST];
    uint8_t size;
    uint8_t stones;
} Hex;

static bool holds(const Hex *hex, int side, int row, int column) {
    return side ? hex->rows[1][column] >> row & 1 : hex->rows[0][row] >> column & 1;
}

static char symbol(const Hex *hex, int row, int column) {
    return ".xo"[holds(hex, 0, row, column) + 2 * holds(hex, 1, row, column)];
}

static void place(Hex *hex, int side, int row, int column) {
    hex->rows[side][side ? column : row] |= (uint16_t)(1 << (side ? row : column));
    hex->stones++;
}

/* Adds to `reached` all of `open` that is joined to it or to the first row. */
static void flood(int size, const uint16_t *open, uint16_t *reached) {
    for (bool grew = true; grew;) {
        grew = false;
        for (int row = 0; row < size; row++) {
            const unsigned above = row ? reached[row - 1] : UINT16_MAX;
            const unsigned below = row + 1 < size ? reached[row + 1] : 0;
            const unsigned here = reached[row];
            const unsigned near = above | above >> 1 | below | below << 1 | here << 1 | here >> 1;
            reached[row] |= (uint16_t)(near & open[row]);
            grew |= reached[row] != here;
        }
    }
}

static bool has_won(const Hex *hex, int side) {
    uint16_t reached[SIZE_MOST] = {0};
    flood(hex->size, hex->rows[side], reached);
    return reached[hex->size - 1];
}

static ArenaTurn hex_start(void *position, const int64_t *options) {
    ((Hex *)position)->size = (uint8_t)options[0];
    return ARENA_SIDE_0;
}

static size_t hex_moves(const void *position, ArenaMove moves[ARENA_MOVES_MAX]) {
    const Hex *hex = position;
    size_t count = 0;
    for (int row = 0; row < hex->size; row++)
        for (int column = 0; column < hex->size; column++)
            if (symbol(hex, row, column) == '.')
                moves[count++] = (ArenaMove)row * SIZE_MOST + (ArenaMove)column;
    return count;
}

static ArenaTurn hex_play(void *position, ArenaMove move) {
    Hex *hex = position;
    const int side = hex->stones % 2;
    place(hex, side, (int)(move / SIZE_MOST), (int)(move % SIZE_MOST));
    return has_won(hex, side) ? ARENA_FINISHED : (ArenaTurn)!side;
}

static int hex_result(const void *position) {
    return has_won(position, 0) ? 1 : -1;
}

/* The rest is optional. */

/* How many more stones `side` needs. Each round spreads over one more free cell. */
static int stones_needed(const Hex *hex, int side) {
    uint16_t unblocked[SIZE_MOST] = {0};
    for (int row = 0; row < hex->size; row++)
        for (int column = 0; column < hex->size; column++)
            unblocked[row] |= (uint16_t)(!(hex->rows[!side][column] >> row & 1) << column);
    uint16_t reached[SIZE_MOST + 1] = {0};
    for (int needed = 0; needed < FAR; needed++) {
        flood(hex->size, hex->rows[side], reached);
        if (reached[hex->size - 1])
            return needed;
        unsigned above = UINT16_MAX;
        for (int row = 0; row < hex->size; row++) {
            const unsigned here = reached[row];
            const unsigned below = reached[row + 1];
            const unsigned near = above | above >> 1 | below | below << 1 | here << 1 | here >> 1;
            reached[row] |= (uint16_t)(near & unblocked[row]);
            above = here;
        }
    }
    return FAR;
}

static int hex_value(const void *position) {
    return 10 * (stones_needed(position, 1) - stones_needed(position, 0));
}

static const char *hex_check(const void *position, ArenaMove move) {
    const Hex *hex = position;
    if (move / SIZE_MOST >= hex->size || move % SIZE_MOST >= hex->size)
        return "that cell is off the board";
    const int row = (int)(move / SIZE_MOST);
    const int column = (int)(move % SIZE_MOST);
    return holds(hex, 0, row, column) || holds(hex, 1, row, column) ? "that cell is taken" : NULL;
}

static void hex_format_move(const void *position, ArenaMove move, char text[ARENA_MOVE_TEXT_SIZE]) {
    (void)position;
    snprintf(text, ARENA_MOVE_TEXT_SIZE, "%c%d", 'a' + (int)(move % SIZE_MOST),
             (int)(move / SIZE_MOST) + 1);
}

static bool hex_parse_move(const void *position, const char *text, ArenaMove *move) {
    (void)position;
    const int column = tolower((unsigned char)text[0]) - 'a';
    if (column < 0 || column >= SIZE_MOST)
        return false;
    char *end = NULL;
    const long row = strtol(text + 1, &end, 10);
    *move = ((ArenaMove)row - 1) * SIZE_MOST + (ArenaMove)column;
    return row >= 1 && row <= SIZE_MOST && !*end;
}

static void hex_format_position(const void *position, char text[ARENA_POSITION_TEXT_SIZE]) {
    const Hex *hex = position;
    for (int row = 0; row < hex->size; row++) {
        for (int column = 0; column < hex->size; column++)
            *text++ = symbol(hex, row, column);
        *text++ = row + 1 < hex->size ? '/' : '\0';
    }
}

static bool hex_parse_position(void *position, const char *text, ArenaTurn *turn) {
    Hex *hex = position;
    const int width = hex->size + 1;
    if ((int)strlen(text) != hex->size * width - 1)
        return false;
    int lead = 0;
    for (int at = 0; text[at]; at++) {
        if (!strchr(at % width == hex->size ? "/" : ".xo", text[at]))
            return false;
        if (text[at] == 'x' || text[at] == 'o')
            place(hex, text[at] == 'o', at / width, at % width);
        lead += (text[at] == 'x') - (text[at] == 'o');
    }
    *turn = has_won(hex, 0) || has_won(hex, 1) ? ARENA_FINISHED : (ArenaTurn)lead;
    return lead == 0 || lead == 1;
}

static void hex_draw(const void *position, char text[ARENA_DRAWING_SIZE]) {
    const Hex *hex = position;
    text += sprintf(text, "   %.*s\n", 2 * hex->size - 1, "a b c d e f g h i j k");
    for (int row = 0; row < hex->size; row++) {
        text += sprintf(text, "%*d", row + 2, row + 1);
        for (int column = 0; column < hex->size; column++)
            text += sprintf(text, " %c", symbol(hex, row, column));
        text += sprintf(text, "\n");
    }
}

static const ArenaOption hex_options[] = {
    {.key = "size", .help = "the cells along a side", .usual = 7, .low = 2, .high = SIZE_MOST},
    {0},
};

const ArenaRules arena_rules = {
    .version = ARENA_GAME_VERSION,
    .name = "hex",
    .position_size = sizeof(Hex),
    .start = hex_start,
    .moves = hex_moves,
    .play = hex_play,
    .result = hex_result,

    .instructions = "Take turns to put a stone on a free cell. x starts, and wins by joining the\n"
                    "top to the bottom; o wins by joining the left to the right.\n"
                    "Write a move as its cell, such as c2.",
    .options = hex_options,
    .value = hex_value,
    .check = hex_check,
    .candidates = SIZE_MOST * SIZE_MOST,
    .format_move = hex_format_move,
    .parse_move = hex_parse_move,
    .format_position = hex_format_position,
    .parse_position = hex_parse_position,
    .draw = hex_draw,
};
