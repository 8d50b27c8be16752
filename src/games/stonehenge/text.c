/* Stonehenge's positions, moves and board as text. */
#include "base/bits.h"
#include "games/common/marks.h"
#include "games/common/scan.h"
#include "games/stonehenge/stonehenge.h"

#include <ctype.h>
#include <stdio.h>

static char letter_of(Move cell) {
    return (char)('A' + cell);
}

static char cell_symbol(const Stonehenge *position, unsigned cell) {
    return marks_symbol(position->cells, cell, "12", letter_of(cell));
}

static char line_symbol(const Stonehenge *position, unsigned line) {
    return marks_symbol(position->lines, line, "12", '@');
}

void stonehenge_format_state(const Game *game, const State *state, char text[STATE_TEXT_SIZE]) {
    const Stonehenge *position = stonehenge(state);
    size_t length = 0;
    for (unsigned cell = 0; cell < position->cell_count; cell++)
        text[length++] = cell_symbol(position, cell);
    text[length++] = ' ';
    for (unsigned line = 0; line < position->line_count; line++)
        text[length++] = line_symbol(position, line);
    snprintf(text + length, STATE_TEXT_SIZE - length, " p%d", state->turn.side + 1);
}

/* Reads who holds a cell or a line: 1, 2, or nobody, which is `blank` or a dot. */
static bool scan_holder(const char **at, unsigned item, char blank, uint64_t held[2]) {
    scan_any(at, "/|,;");
    if (!scan_any(at, "12"))
        return scan_any(at, (const char[]){blank, '.', '\0'});
    held[(*at)[-1] == '2'] |= UINT64_C(1) << item;
    return true;
}

static bool settle(Stonehenge *position, Error *error) {
    const uint64_t *held = position->lines;
    const uint64_t first = stonehenge_lines_reached(position, 0);
    const uint64_t second = stonehenge_lines_reached(position, 1);
    const uint64_t wrong =
        (held[0] & ~first) | (held[1] & ~second) | ((first | second) & ~(held[0] | held[1]));
    if (wrong)
        return FAIL_INPUT(error, "marker %u does not agree with the cells of its line",
                          bits_lowest(wrong) + 1);
    const int winners = stonehenge_has_won(position, 0) + stonehenge_has_won(position, 1);
    position->turn.phase = winners ? PHASE_OVER : PHASE_MOVE;
    return winners < 2 || FAIL_INPUT(error, "both sides hold half of the lines");
}

bool stonehenge_parse_state(const Game *game, const char *text, State *state, Error *error) {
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
    return marks_scan_mover(text, position->cells, &position->turn.side, error) &&
           settle(position, error);
}

void stonehenge_format_move(const Game *game, const State *state, Move move,
                            char text[MOVE_TEXT_SIZE]) {
    snprintf(text, MOVE_TEXT_SIZE, "%c", move <= 'Z' - 'A' ? letter_of(move) : '?');
}

bool stonehenge_parse_move(const Game *game, const State *state, const char *text, Move *move,
                           Error *error) {
    const char *at = text;
    if (!scan_any(&at, "abcdefghijklmnopqrstuvwxyz") || !scan_end(at))
        return FAIL_INPUT(error, "\"%.60s\" is not a move; write a cell's letter, A to %c", text,
                          letter_of(stonehenge(state)->cell_count - 1U));
    *move = (Move)(toupper((unsigned char)at[-1]) - 'A');
    return true;
}

/* Draws from the top, using up cells and markers in their reading order. */
typedef struct {
    const Stonehenge *position;
    Text *picture;
    unsigned cell, line;
} Pen;

static void draw_strokes(Pen *pen, unsigned indent, const char *stroke, unsigned count,
                         const char *end) {
    text_repeat(pen->picture, " ", indent);
    text_repeat(pen->picture, stroke, count);
    text_format(pen->picture, "%s\n", end);
}

static void draw_markers(Pen *pen, unsigned indent, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        text_repeat(pen->picture, " ", i ? 3 : indent);
        text_add_char(pen->picture, line_symbol(pen->position, pen->line++));
    }
    text_add_char(pen->picture, '\n');
}

static void draw_row(Pen *pen, unsigned indent, unsigned cells, bool marker_follows) {
    text_repeat(pen->picture, " ", indent);
    text_add_char(pen->picture, line_symbol(pen->position, pen->line++));
    while (cells-- > 0)
        text_format(pen->picture, " - %c", cell_symbol(pen->position, pen->cell++));
    draw_markers(pen, 3, marker_follows);
}

void stonehenge_draw(const Game *game, const State *state, Text *picture) {
    Pen pen = {.position = stonehenge(state), .picture = picture};
    const unsigned size = pen.position->size;
    draw_markers(&pen, 2 * size + 4, 2);
    draw_strokes(&pen, 2 * size + 3, "/   ", 1, "/");
    for (unsigned row = 1; row < size; row++) {
        draw_row(&pen, 2 * (size - row), row + 1, true);
        draw_strokes(&pen, 2 * (size - row) + 3, "/ \\ ", row + 1, "/");
    }
    draw_row(&pen, 0, size + 1, false);
    draw_strokes(&pen, 5, "\\ / ", size, "\\");
    draw_row(&pen, 2, size, true);
    draw_strokes(&pen, 7, "\\   ", size - 1, "\\");
    draw_markers(&pen, 8, size);
}
