/* The backgammon board for a terminal, numbered for the side to move. Black is X and white is O. */
#include "games/backgammon/rules/backgammon.h"

enum { ROWS = 5 };

static const char marks[] = "XO";

static void draw_cell(const Backgammon *position, int point, int row, Text *picture) {
    const unsigned mover = position->turn.side;
    const unsigned side = position->checkers[mover][point] ? mover : !mover;
    const int count = position->checkers[side][side == mover ? point : BAR - point];
    if (row == ROWS - 1 && count > ROWS)
        text_format(picture, "%2d ", count);
    else if (count > row)
        text_format(picture, " %c ", marks[side]);
    else
        text_add(picture, row == 0 ? " . " : "   ");
}

static int point_at(bool top, int column) {
    return top ? 13 + column : 12 - column;
}

static void draw_numbers(bool top, Text *picture) {
    for (int column = 0; column < 12; column++)
        text_format(picture, column == 6 ? "  %2d" : " %2d", point_at(top, column));
    text_add_char(picture, '\n');
}

static void draw_row(const Backgammon *position, bool top, int row, Text *picture) {
    for (int column = 0; column < 12; column++) {
        if (column % 6 == 0)
            text_add_char(picture, '|');
        draw_cell(position, point_at(top, column), row, picture);
    }
    text_add_char(picture, '|');
    if (row == 0) {
        const unsigned side = position->turn.side ^ top;
        text_format(picture, "  %c %s: %d pips, %d on the bar, %d off", marks[side],
                    side ? "white" : "black", backgammon_pips(position, side),
                    position->checkers[side][BAR], position->checkers[side][OFF]);
    }
    text_add_char(picture, '\n');
}

void backgammon_draw(const Game *game, const State *state, Text *picture) {
    static const char edge[] = "+------------------+------------------+\n";
    const Backgammon *position = backgammon(state);
    draw_numbers(true, picture);
    text_add(picture, edge);
    for (int row = 0; row < ROWS; row++)
        draw_row(position, true, row, picture);
    text_format(picture, "|%18s|%18s|", "", "");
    if (position->turn.phase == PHASE_MOVE)
        text_format(picture, "  %c to play %d-%d", marks[position->turn.side], position->dice.high,
                    position->dice.low);
    text_add_char(picture, '\n');
    for (int row = ROWS - 1; row >= 0; row--)
        draw_row(position, false, row, picture);
    text_add(picture, edge);
    draw_numbers(false, picture);
}
