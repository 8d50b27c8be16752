/* The one-sided bear-off table: for each way to stand in the home board, the chances of needing so
 * many rolls, when every roll is played for the lowest mean. */
#pragma once

#include "games/backgammon/td/features.h"

enum {
    BEAROFF_POSITIONS = 54264, /* of up to 15 checkers on 6 points */
    BEAROFF_FULL = 15504,      /* those with all 15, which come last */
    BEAROFF_ROLLS = 32,
    BEAROFF_FIRST_ROLLS = 8,
};

/* Entry n is the chance of needing exactly n rolls. */
typedef struct {
    alignas(32) float all_off[BEAROFF_POSITIONS][BEAROFF_ROLLS];
    float first_off[BEAROFF_FULL][BEAROFF_FIRST_ROLLS];
} Bearoff;

typedef struct {
    float win, win_gammon, lose_gammon;
} BearoffChances;

/* Fills a zeroed table, with the same bits on every CPU. */
void bearoff_compute(Bearoff *table);

/* The row of `all_off` for one side's checkers, by place, none of them outside its home board. */
size_t bearoff_index(const uint8_t *checkers);

static inline bool bearoff_covers(const Board *board) {
    return board_rear(board, MOVER) <= HOME_END && board_rear(board, WAITER) <= HOME_END;
}

/* MOVER's, in an unfinished position that the table covers. */
BearoffChances bearoff_chances(const Bearoff *table, const Board *board);
