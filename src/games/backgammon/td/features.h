/* What a net is told besides where the checkers stand: things that players count, and that a small
 * net is slow to work out for itself. */
#pragma once

#include "games/backgammon/td/board.h"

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
