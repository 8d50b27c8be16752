/* What self-play hands to the learners. */
#pragma once

#include "engine/td/weights.h"

/* A position just after a move. */
typedef struct {
    int16_t features[FEATURES];
    float targets[OUTPUTS]; /* what its Net should say */
    float lead;             /* what the Screen should say: its equity less the rival's */
    uint8_t rows[BOARD_CHECKERS];
    uint8_t rival_rows[BOARD_CHECKERS]; /* after another move of the same turn */
    bool has_rival;
    uint8_t stage;
    uint8_t unused[2];
} Sample;

enum { REPLAY_CAPACITY = 1 << 18 };

/* The latest samples, in a ring. */
typedef struct {
    uint64_t added;
    Sample samples[REPLAY_CAPACITY];
} Replay;

static inline void replay_add(Replay *replay, const Sample *sample) {
    replay->samples[replay->added++ % REPLAY_CAPACITY] = *sample;
}

/* Sample number `age`, counted back from the newest. */
static inline const Sample *replay_at(const Replay *replay, uint64_t age) {
    return &replay->samples[(replay->added - 1 - age) % REPLAY_CAPACITY];
}
