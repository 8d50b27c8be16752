#include "bench/match/timing.h"

#include "base/clock.h"

#include <math.h>

enum { BATCH_NANOSECONDS = 300, REPEATS_MAX = 64 };

/* The clock may tick more coarsely than it is read, so this takes the mean of a batch; and a batch
 * may be interrupted, so it takes the quickest. */
double timing_clock_cost(void) {
    enum { BATCHES = 8, READINGS = 64 };
    double least = INFINITY;
    for (int batch = 0; batch < BATCHES; batch++) {
        const uint64_t start = clock_nanoseconds();
        uint64_t end = start;
        for (int i = 0; i < READINGS; i++)
            end = clock_nanoseconds();
        least = fmin(least, (double)(end - start) / READINGS);
    }
    return least;
}

static double time_batch(const Game *game, const State *state, Move *moves, int repeats,
                         double clock_cost) {
    const uint64_t start = clock_nanoseconds();
    for (int i = 0; i < repeats; i++)
        game_generate(game, state, moves);
    return fmax(0, (double)(clock_nanoseconds() - start) - clock_cost) / repeats;
}

GeneratorSample timing_measure(const Game *game, const State *state, Move *moves,
                               double clock_cost) {
    const size_t count = game_generate(game, state, moves);
    const double rough = time_batch(game, state, moves, 2, clock_cost);
    const int repeats = (int)fmin(REPEATS_MAX, 1 + BATCH_NANOSECONDS / (rough + 1));
    /* The quicker of two, because either may be interrupted. */
    const double nanoseconds = fmin(time_batch(game, state, moves, repeats, clock_cost),
                                    time_batch(game, state, moves, repeats, clock_cost));
    return (GeneratorSample){(float)nanoseconds, (uint32_t)count};
}

/* One class for each count below 8, then four for each doubling. */
static size_t timing_size_class(uint32_t moves) {
    const unsigned shift = bits_highest(moves | 4) - 2;
    const size_t size_class = 4 * shift + (moves >> shift);
    return size_class < TIMING_SIZE_CLASSES ? size_class : TIMING_SIZE_CLASSES - 1;
}

void timing_add(Timing *timing, GeneratorSample sample) {
    const double ticks = (double)sample.nanoseconds * TIMING_TICKS_PER_NS + 0.5;
    histogram_add(&timing->generator, (uint32_t)fmin(ticks, UINT32_MAX));
    TimeSum *sum = &timing->by_size[timing_size_class(sample.moves)];
    sum->count++;
    sum->nanoseconds += sample.nanoseconds;
    sum->moves += sample.moves;
}

GeneratorTime timing_generator(const Timing *timing) {
    TimeSum total = {0};
    for (size_t i = 0; i < TIMING_SIZE_CLASSES; i++) {
        total.count += timing->by_size[i].count;
        total.nanoseconds += timing->by_size[i].nanoseconds;
        total.moves += timing->by_size[i].moves;
    }
    return (GeneratorTime){
        .samples = total.count,
        .mean = total.nanoseconds / (double)total.count,
        .median = histogram_quantile(&timing->generator, 0.5) / TIMING_TICKS_PER_NS,
        .p99 = histogram_quantile(&timing->generator, 0.99) / TIMING_TICKS_PER_NS,
        .moves = total.moves / (double)total.count,
    };
}

double timing_player(const Timing *timing, int role) {
    const TimeSum *sum = &timing->players[role];
    return sum->count ? fmax(0, sum->nanoseconds / (double)sum->count) : NAN;
}
