/* How long move generation and the players take, from samples within a match. */
#pragma once

#include "bench/stats/histogram.h"
#include "engine/game/game.h"

enum { TIMING_TICKS_PER_NS = 10, TIMING_SIZE_CLASSES = 48 };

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

/* The nanoseconds between two readings of the clock with nothing in between. */
double timing_clock_cost(void);

/* Times the generator in a PHASE_MOVE state. The call is repeated until it outweighs the clock, so
 * the figure is for a warm cache and branch predictor. `moves` is from game_new_moves. */
GeneratorSample timing_measure(const Game *game, const State *state, Move *moves,
                               double clock_cost);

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
