/* Stonehenge. The cells are lettered in reading order, and each line has a marker at one end:
 *
 *            @   @
 *           /   /                  This board has side 2. A Move is the cell, with A as 0.
 *      @ - A - B   @
 *         / \ / \ /                A position is the cells and then the markers, both in reading
 *    @ - C - D - E                 order and with 1 or 2 for their holders, and the side to move:
 *         \ / \ / \                "1BCDEF2 1@12@2@@@ p1".
 *      @ - F - G   @
 *           \   \
 *            @   @
 */
#include "engine/game/registry.h"
#include "games/common/marks.h"
#include "games/common/table.h"

#include <ctype.h>

enum { SIDE_MAX = 5, CELLS_MAX = 25, LINES_MAX = 18 };

typedef struct {
    Turn turn;
    uint8_t size; /* the option `side` */
    uint8_t cell_count, line_count;
    uint64_t cells[2]; /* by side */
    uint64_t lines[2];
} Stonehenge;

static inline const Stonehenge *stonehenge(const State *state) {
    return (const Stonehenge *)state;
}

/* clang-format off */
enum {
    A = 1 << 0, B = 1 << 1, C = 1 << 2, D = 1 << 3, E = 1 << 4, F = 1 << 5, G = 1 << 6,
    H = 1 << 7, I = 1 << 8, J = 1 << 9, K = 1 << 10, L = 1 << 11, M = 1 << 12, N = 1 << 13,
    O = 1 << 14, P = 1 << 15, Q = 1 << 16, R = 1 << 17, S = 1 << 18, T = 1 << 19, U = 1 << 20,
    V = 1 << 21, W = 1 << 22, X = 1 << 23, Y = 1 << 24,
};

/* The cells of each line, by the board's side, in the reading order of the markers. */
static const uint32_t line_cells[SIDE_MAX][LINES_MAX] = {
    {A, B|C, A|B, C, B, A|C},
    {A|C, B|D|F, A|B, E|G, C|D|E, F|G, B|E, C|F, A|D|G},
    {A|C|F, B|D|G|J, A|B, E|H|K, C|D|E, I|L, F|G|H|I, J|K|L, B|E|I, F|J, C|G|K, A|D|H|L},
    {A|C|F|J, B|D|G|K|O, A|B, E|H|L|P, C|D|E, I|M|Q, F|G|H|I, N|R, J|K|L|M|N, O|P|Q|R, B|E|I|N,
     J|O, F|K|P, C|G|L|Q, A|D|H|M|R},
    {A|C|F|J|O, B|D|G|K|P|U, A|B, E|H|L|Q|V, C|D|E, I|M|R|W, F|G|H|I, N|S|X, J|K|L|M|N, T|Y,
     O|P|Q|R|S|T, U|V|W|X|Y, B|E|I|N|T, O|U, J|P|V, F|K|Q|W, C|G|L|R|X, A|D|H|M|S|Y},
};
/* clang-format on */

static const uint32_t *lines_of(const Stonehenge *position) {
    return line_cells[position->size - 1];
}

static bool holds_half(uint64_t cells, uint32_t line) {
    return bits_count(line & cells) >= bits_count(line & ~cells);
}

/* The lines in which `side` holds at least half of the cells, whoever came first. */
static uint64_t lines_reached(const Stonehenge *position, unsigned side) {
    uint64_t reached = 0;
    for (unsigned line = 0; line < position->line_count; line++)
        reached |= (uint64_t)holds_half(position->cells[side], lines_of(position)[line]) << line;
    return reached;
}

/* Whether `side` holds at least half of the lines. */
static bool has_won(const Stonehenge *position, unsigned side) {
    return 2 * bits_count(position->lines[side]) >= position->line_count;
}

static bool stonehenge_setup(const Game *game, const OptionValue *options, State *state,
                             Error *error) {
    Stonehenge *position = (Stonehenge *)state;
    position->size = (uint8_t)options[0].integer;
    position->cell_count = (uint8_t)(position->size * (position->size + 5) / 2);
    position->line_count = (uint8_t)(3 * (position->size + 1));
    return true;
}

static size_t stonehenge_generate(const Game *game, const State *state, Move *moves) {
    const Stonehenge *position = stonehenge(state);
    return marks_list(~(position->cells[0] | position->cells[1]), position->cell_count, 1, moves);
}

static const char *stonehenge_check(const Game *game, const State *state, Move move) {
    if (move >= stonehenge(state)->cell_count)
        return "this board has no such cell";
    const uint64_t *cells = stonehenge(state)->cells;
    return (cells[0] | cells[1]) >> move & 1 ? "that cell is taken" : NULL;
}

static void stonehenge_apply(const Game *game, State *state, Move move) {
    Stonehenge *position = (Stonehenge *)state;
    const unsigned side = position->turn.side;
    const uint32_t *lines = lines_of(position);
    const uint64_t own = position->cells[side] |= UINT64_C(1) << move;
    uint64_t through = 0;
    for (unsigned line = position->line_count; line-- > 0;)
        through = 2 * through + (lines[line] >> move & 1);
    uint64_t reached = 0;
    for (; through; through &= through - 1)
        reached |= (uint64_t)holds_half(own, lines[bits_lowest(through)]) << bits_lowest(through);
    position->lines[side] |= reached & ~position->lines[!side];
    position->turn = (Turn){!side, has_won(position, side) ? PHASE_OVER : PHASE_MOVE};
}

static int stonehenge_points(const Game *game, const State *state) {
    return has_won(stonehenge(state), 0) - has_won(stonehenge(state), 1);
}

/* Lines held, and each side's progress towards the free ones. */
static int stonehenge_value(const Game *game, const State *state) {
    const Stonehenge *position = stonehenge(state);
    const uint64_t held = position->lines[0] | position->lines[1];
    int value = 120 * ((int)bits_count(position->lines[0]) - (int)bits_count(position->lines[1]));
    for (unsigned line = 0; line < position->line_count; line++) {
        if (held >> line & 1)
            continue;
        const uint32_t cells = lines_of(position)[line];
        const int lead = (int)bits_count(cells & position->cells[0]) -
                         (int)bits_count(cells & position->cells[1]);
        value += 120 * lead / ((int)(bits_count(cells) + 1) / 2);
    }
    return value;
}

/* The cells tell who holds a line, unless each side has exactly half of it. So a number is that of
 * the cells, followed by a bit for each such tie: whether it went against the starter. Only a line
 * of even length can be tied. */
static const uint8_t tie_bits[SIDE_MAX + 1] = {0, 3, 6, 6, 9, 9}; /* by the board's side */

static uint64_t tied_lines(const Stonehenge *position) {
    const uint64_t free_cells = ~(position->cells[0] | position->cells[1]);
    uint64_t tied = 0;
    for (unsigned line = 0; line < position->line_count; line++) {
        const uint32_t cells = lines_of(position)[line];
        if (!(cells & free_cells) &&
            2 * bits_count(cells & position->cells[0]) == bits_count(cells))
            tied |= UINT64_C(1) << line;
    }
    return tied;
}

static uint64_t stonehenge_index_size(const Game *game, const State *root) {
    return marks_index_size(stonehenge(root)->cell_count) << tie_bits[stonehenge(root)->size];
}

static uint64_t stonehenge_index_of(const Game *game, const State *root, const State *state) {
    const Stonehenge *position = stonehenge(state);
    const uint64_t lost = position->lines[!marks_starter(position->cells, state->turn.side)];
    uint64_t index = marks_index_of(position->cells, state->turn.side, position->cell_count)
                     << tie_bits[position->size];
    unsigned bit = 0;
    for (uint64_t tied = tied_lines(position); tied; tied &= tied - 1)
        index |= (lost >> bits_lowest(tied) & 1) << bit++;
    return index;
}

/* Gives each line to its holder. Returns false if `ties` has more bits than there are ties. */
static bool award_lines(Stonehenge *position, uint64_t ties) {
    uint64_t tied = tied_lines(position);
    if (ties >> bits_count(tied))
        return false;
    for (unsigned side = 0; side < 2; side++)
        position->lines[side] = lines_reached(position, side) & ~tied;
    for (; tied; tied &= tied - 1, ties >>= 1)
        position->lines[ties & 1] |= tied & -tied;
    const bool over = has_won(position, 0) || has_won(position, 1);
    position->turn.phase = over ? PHASE_OVER : PHASE_MOVE;
    return true;
}

static uint64_t stonehenge_index_seek(const Game *game, const State *root, uint64_t index,
                                      State *state) {
    Stonehenge *position = (Stonehenge *)state;
    const unsigned bits = tie_bits[position->size];
    const uint64_t ties = (UINT64_C(1) << bits) - 1;
    for (const uint64_t size = stonehenge_index_size(game, root); index < size;
         index = (index | ties) + 1)
        if (marks_index_at(index >> bits, position->cell_count, position->cells,
                           &position->turn.side) &&
            award_lines(position, index & ties))
            break;
    return index;
}

/* Stonehenge's positions, moves and board as text. */

static char letter_of(Move cell) {
    return (char)('A' + cell);
}

static void stonehenge_format_state(const Game *game, const State *state,
                                    char text[STATE_TEXT_SIZE]) {
    const Stonehenge *position = stonehenge(state);
    for (unsigned cell = 0; cell < position->cell_count; cell++)
        *text++ = marks_symbol(position->cells, cell, "12", letter_of(cell));
    *text++ = ' ';
    for (unsigned line = 0; line < position->line_count; line++)
        *text++ = marks_symbol(position->lines, line, "12", '@');
    memcpy(text, state->turn.side ? " p2" : " p1", sizeof " p1");
}

/* Reads who holds a cell or a line: 1, 2, or nobody, which is `blank` or a dot. */
static bool scan_holder(const char **at, unsigned item, char blank, uint64_t held[2]) {
    scan_any(at, "/|,;");
    if (!scan_any(at, "12"))
        return scan_any(at, (const char[]){blank, '.', '\0'});
    held[(*at)[-1] == '2'] |= UINT64_C(1) << item;
    return true;
}

static bool stonehenge_parse_state(const Game *game, const char *text, State *state, Error *error) {
    Stonehenge *position = (Stonehenge *)state;
    bool ok = true;
    for (unsigned cell = 0; ok && cell < position->cell_count; cell++)
        ok = scan_holder(&text, cell, letter_of(cell), position->cells);
    for (unsigned line = 0; ok && line < position->line_count; line++)
        ok = scan_holder(&text, line, '@', position->lines);
    if (!ok)
        return FAIL_INPUT(error,
                          "with side=%d, write %d cells, each its letter, 1 or 2, and then %d "
                          "markers, each @, 1 or 2",
                          position->size, position->cell_count, position->line_count);
    if (!marks_scan_mover(text, position->cells, &position->turn.side, error))
        return false;
    const uint64_t *held = position->lines;
    const uint64_t first = lines_reached(position, 0);
    const uint64_t second = lines_reached(position, 1);
    const uint64_t wrong =
        (held[0] & ~first) | (held[1] & ~second) | ((first | second) & ~(held[0] | held[1]));
    if (wrong)
        return FAIL_INPUT(error, "marker %u does not agree with the cells of its line",
                          bits_lowest(wrong) + 1);
    const int winners = has_won(position, 0) + has_won(position, 1);
    position->turn.phase = winners ? PHASE_OVER : PHASE_MOVE;
    return winners < 2 || FAIL_INPUT(error, "both sides hold half of the lines");
}

static void stonehenge_format_move(const Game *game, const State *state, Move move,
                                   char text[MOVE_TEXT_SIZE]) {
    snprintf(text, MOVE_TEXT_SIZE, "%c", move <= 'Z' - 'A' ? letter_of(move) : '?');
}

static bool stonehenge_parse_move(const Game *game, const State *state, const char *text,
                                  Move *move, Error *error) {
    const char *at = text;
    if (!scan_any(&at, "abcdefghijklmnopqrstuvwxyz") || !scan_end(at))
        return FAIL_INPUT(error, "\"%.60s\" is not a move; write a cell's letter, A to %c", text,
                          letter_of(stonehenge(state)->cell_count - 1U));
    *move = (Move)(toupper((unsigned char)at[-1]) - 'A');
    return true;
}

static void draw_line(Text *picture, unsigned indent, const char *first, const char *each,
                      unsigned count, const char *last) {
    text_format(picture, "%*s%s", (int)indent, "", first);
    text_repeat(picture, each, count);
    text_format(picture, "%s\n", last);
}

/* First with * for each cell and @ for each marker, which are then filled in in reading order. */
static void stonehenge_draw(const Game *game, const State *state, Text *picture) {
    const unsigned size = stonehenge(state)->size;
    const size_t start = picture->length;
    draw_line(picture, 2 * size + 4, "@", "   @", 1, "");
    draw_line(picture, 2 * size + 3, "/", "   /", 1, "");
    for (unsigned row = 1; row < size; row++) {
        draw_line(picture, 2 * (size - row), "@", " - *", row + 1, "   @");
        draw_line(picture, 2 * (size - row) + 3, "/", " \\ /", row + 1, "");
    }
    draw_line(picture, 0, "@", " - *", size + 1, "");
    draw_line(picture, 5, "\\", " / \\", size, "");
    draw_line(picture, 2, "@", " - *", size, "   @");
    draw_line(picture, 7, "\\", "   \\", size - 1, "");
    draw_line(picture, 8, "@", "   @", size - 1, "");
    const StateText written = state_text(game, state);
    const char *cells = written.text;
    const char *markers = strchr(cells, ' ') + 1;
    for (char *at = picture->bytes + start; (at = strpbrk(at, "*@")); at++)
        *at = *(*at == '*' ? cells++ : markers++);
}

static BoardShape stonehenge_board(const Game *game, const State *state,
                                   int8_t cells[BOARD_SIZE_MAX]) {
    const Stonehenge *position = stonehenge(state);
    for (unsigned cell = 0; cell < position->cell_count; cell++)
        *cells++ = marks_seen(position->cells, cell, state->turn.side);
    for (unsigned line = 0; line < position->line_count; line++)
        *cells++ = marks_seen(position->lines, line, state->turn.side);
    return (BoardShape){{position->cell_count + position->line_count}};
}

static const Option stonehenge_options[] = {
    {"side", OPTION_INTEGER, "3", .low = 1, .high = SIDE_MAX,
     .help = "the length of the board's side, 1 to 5"},
    {0},
};

GAME_LOOPS(stonehenge_game)

const Game stonehenge_game = {
    .name = "stonehenge",
    .summary = "claim cells to take lines; half of the lines wins",
    .instructions =
        "Take turns to claim a free cell. The rows and both diagonals are lines, each marked @.\n"
        "The first to hold at least half of a line's cells takes it for good, and the first to\n"
        "hold at least half of the lines wins.\n"
        "Write a move as the cell's letter.\n",
    .options = stonehenge_options,
    .state_size = sizeof(Stonehenge),
    .most_moves = CELLS_MAX,
    .most_points = 1,
    REQUIRED_ENTRIES(stonehenge),
    .value = stonehenge_value,
    .index_size = stonehenge_index_size,
    .index_of = stonehenge_index_of,
    .index_seek = stonehenge_index_seek,
    .index_descends = true,
    .loops = stonehenge_game_loops,
};

GAME_MODULE(stonehenge, .judge = "minimax:depth=6", .clear_lead = 240);
