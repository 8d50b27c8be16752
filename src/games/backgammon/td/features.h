/* A backgammon position as the nets see it: just after a move, from the side that made it.
 *
 * Each of the 30 checkers switches on one row of a net's first layer, chosen by its side, its
 * place, and how high it sits in its stack. A step therefore takes one row off the layer's sums and
 * puts one on, and a hit does the same again. */
#pragma once

#include "games/backgammon/rules/masks.h"

enum { MOVER, WAITER }; /* the side that has just moved, and the side that rolls next */

enum {
    BOARD_PLACES = 32, /* off, 24 points and the bar, padded to one vector */
    BOARD_LEVELS = 4,  /* the fourth checker of a stack and all above it share a row */
    BOARD_ROWS = 2 * (BAR + 1) * BOARD_LEVELS,
    BOARD_CHECKERS = 2 * CHECKERS,
};

typedef struct {
    alignas(32) uint8_t checkers[2][BOARD_PLACES];
} Board;

/* What a move does to the first layer: `off[i]` gives way to `on[i]`. */
typedef struct {
    unsigned count;
    uint8_t off[2 * STEPS_MAX], on[2 * STEPS_MAX];
} RowChanges;

static inline Board board_of(const Backgammon *position, unsigned mover) {
    Board board = {0};
    memcpy(board.checkers[MOVER], position->checkers[mover], BAR + 1);
    memcpy(board.checkers[WAITER], position->checkers[!mover], BAR + 1);
    return board;
}

/* The row of a checker that has `below` others under it. */
static ALWAYS_INLINE uint8_t board_row(unsigned side, unsigned place, unsigned below) {
    const unsigned level = below < BOARD_LEVELS - 1 ? below : BOARD_LEVELS - 1;
    return (uint8_t)((side * (BAR + 1) + place) * BOARD_LEVELS + level);
}

static inline void board_rows(const Board *board, uint8_t rows[BOARD_CHECKERS]) {
    for (unsigned side = MOVER; side <= WAITER; side++)
        for (uint32_t held = masks_above(board->checkers[side], 0); held; held &= held - 1) {
            const unsigned place = bits_lowest(held);
            for (unsigned below = 0; below < board->checkers[side][place]; below++)
                *rows++ = board_row(side, place, below);
        }
}

/* Plays a legal move for MOVER. A step that hits nothing still writes a hit's rows, and then does
 * not count them: that is cheaper than a branch which cannot be predicted. */
static ALWAYS_INLINE void board_play(Board *board, Move move, RowChanges *changes) {
    uint8_t *own = board->checkers[MOVER];
    uint8_t *enemy = board->checkers[WAITER];
    unsigned on_bar = enemy[BAR];
    unsigned count = 0;
    enemy[BAR] = 0; /* where a checker that is borne off would seem to hit */
    for (; move; move >>= 16) {
        const unsigned from = step_from(move, 0);
        const unsigned to = step_to(move, 0);
        const unsigned hit = enemy[BAR - to];
        enemy[BAR - to] = 0;
        changes->off[count] = board_row(MOVER, from, --own[from]);
        changes->on[count++] = board_row(MOVER, to, own[to]++);
        changes->off[count] = board_row(WAITER, BAR - to, 0);
        changes->on[count] = board_row(WAITER, BAR, on_bar);
        count += hit;
        on_bar += hit;
    }
    enemy[BAR] = (uint8_t)on_bar;
    changes->count = count;
}

/* The place of a side's last checker; OFF once it has won. */
static ALWAYS_INLINE unsigned board_rear(const Board *board, unsigned side) {
    return bits_highest(masks_above(board->checkers[side], 0));
}

/* Whether the sides have passed each other. */
static ALWAYS_INLINE bool board_is_race(const Board *board) {
    return board_rear(board, MOVER) + board_rear(board, WAITER) < BAR;
}

/* What a net is told besides where the checkers stand: things that players count, and that a small
 * net is slow to work out for itself. */

/* For each side, as though it were to roll. Counts of rolls are out of 36. */
typedef enum {
    FEATURE_RACE,        /* for MOVER its lead in standard deviations; for WAITER its pips */
    FEATURE_OFF,         /* checkers borne off */
    FEATURE_SHOTS,       /* rolls that hit */
    FEATURE_SHOT_PIPS,   /* the pips that those hits cost the enemy */
    FEATURE_TWO_TARGETS, /* rolls that reach two blots */
    FEATURE_POINTING,    /* rolls that land two checkers on a blot */
    FEATURE_BUILDING,    /* rolls that make a new point from the 3 to the 8 */
    FEATURE_STUCK,       /* rolls of which fewer than two steps can be played */
    FEATURE_REAR,        /* the place of the last checker */
    FEATURE_ANCHOR,      /* how far its best point in the enemy's half has come */
    FEATURE_BLOCKED,     /* rolls with which the last checker cannot pass the points ahead of it */
    FEATURE_PRISON,      /* the same for the worst place from which a hit checker may have to run */
    FEATURE_SHUT_OUT,    /* rolls that would fail to enter */
    FEATURE_CONTACT,     /* the pips needed to pass the enemy's last checker */
    FEATURE_TIMING,      /* the pips it can play without moving back checkers or its home board */
    FEATURE_CROSSINGS,   /* the quarters of the board to be entered before bearing off */
    FEATURES_PER_SIDE,
} Feature;

enum {
    FEATURES = 2 * FEATURES_PER_SIDE,
    FEATURE_ONE = 8192, /* features are in fixed point, scaled to be about 1 when large */
    BLOCKADE_SPAN = 12, /* the points that two dice can reach */
};

typedef struct {
    alignas(32) int16_t values[FEATURES];
} Features;

/* By the set of closed points ahead of a checker, the nearest lowest: the rolls that it cannot play
 * in full, plus those that do not take it past the first run of closed points. */
typedef struct {
    uint8_t hindrance[1 << BLOCKADE_SPAN];
} Blockades;

void features_count_blockades(Blockades *blockades);

/* These two give the same result. */
void features_portable(const Blockades *blockades, const Board *board, Features *features);
CPU_MODERN void features_modern(const Blockades *blockades, const Board *board, Features *features);
