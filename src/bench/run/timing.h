/* How long move generation and the players take, from samples within a match. */
#pragma once

#include "bench/stats/histogram.h"
#include "engine/game/game.h"

enum { TIMING_TICKS_PER_NS = 10, TIMING_SIZE_CLASSES = 48, TIMING_BATCH = 2048 };

/* One position. */
typedef struct {
    float nanoseconds; /* for one call of the generator */
    uint32_t moves;    /* that it listed */
} GeneratorSample;

typedef struct {
    uint64_t count;
    double nanoseconds;
    double moves; /* for the generator only */
} TimeSum;

typedef struct {
    Histogram generator;                  /* in ticks */
    TimeSum by_size[TIMING_SIZE_CLASSES]; /* the same samples, by how many moves were listed */
    TimeSum players[2];                   /* by Role */
} Timing;

/* Positions that have come up in play, on which the generator is still to be timed. */
typedef struct {
    const Game *game;
    double clock_cost; /* the nanoseconds between two readings with nothing in between */
    Move *moves;
    unsigned char *states; /* packed, to fit the cache */
    size_t count;
    GeneratorSample samples[TIMING_BATCH];
    uint16_t sampled[TIMING_BATCH]; /* the positions that are to give those */
    size_t sample_count;
} TimingBatch;

NEVER_NULL TimingBatch *timing_batch_new(const Game *game);
void timing_batch_free(TimingBatch *batch);

/* Keeps a PHASE_MOVE state. Returns whether the batch is now full. */
bool timing_batch_add(TimingBatch *batch, const State *state, bool sampled);

/* Empties the batch, and returns how many `samples` it has filled. One pass over all the positions
 * gives their mean, with a branch predictor that has not learnt them. The samples share that mean
 * out, in proportion to the time that each takes when it is repeated. */
size_t timing_batch_measure(TimingBatch *batch);

void timing_add(Timing *timing, GeneratorSample sample);

/* All NAN without samples. */
typedef struct {
    uint64_t samples;
    double mean, median, p99; /* nanoseconds a call */
    double moves;             /* a call */
} GeneratorTime;

GeneratorTime timing_generator(const Timing *timing);

/* Nanoseconds a move; NAN if none was timed. */
double timing_player(const Timing *timing, int role);
