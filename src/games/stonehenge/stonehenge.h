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
#pragma once

#include "engine/game/game.h"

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

/* The lines in which `side` holds at least half of the cells, whoever came first. */
uint64_t stonehenge_lines_reached(const Stonehenge *position, unsigned side);

/* Whether `side` holds at least half of the lines. */
bool stonehenge_has_won(const Stonehenge *position, unsigned side);

/* The entries of stonehenge_game that are in text.c. */
void stonehenge_format_state(const Game *game, const State *state, char text[STATE_TEXT_SIZE]);
bool stonehenge_parse_state(const Game *game, const char *text, State *state, Error *error);
void stonehenge_format_move(const Game *game, const State *state, Move move,
                            char text[MOVE_TEXT_SIZE]);
bool stonehenge_parse_move(const Game *game, const State *state, const char *text, Move *move,
                           Error *error);
void stonehenge_draw(const Game *game, const State *state, Text *picture);
