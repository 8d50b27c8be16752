/* What self-play hands to the learners. */
#pragma once

#include "games/backgammon/td/weights.h"

/* A position just after a move. */
typedef struct {
    int16_t features[FEATURES];
    float targets[OUTPUTS]; /* what its Net should say */
    float lead;             /* what the Screen should say: its equity less the rival's */
    uint8_t rows[BOARD_CHECKERS];
    uint8_t rival_rows[BOARD_CHECKERS]; /* after another move of the same turn */
    bool has_rival;
    uint8_t stage;
    bool is_sibling; /* the example before it is of the same turn and stage */
    uint8_t unused;
} Example;

enum { RING_CAPACITY = 1 << 18 };

/* The latest examples, in a ring. */
typedef struct {
    uint64_t added;
    Example examples[RING_CAPACITY];
} Ring;

static inline void ring_add(Ring *ring, const Example *example) {
    ring->examples[ring->added++ % RING_CAPACITY] = *example;
}

/* Example number `age`, counted back from the newest. */
static inline const Example *ring_at(const Ring *ring, uint64_t age) {
    return &ring->examples[(ring->added - 1 - age) % RING_CAPACITY];
}
