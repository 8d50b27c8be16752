#include "bench/run/timing.h"

#include "base/clock.h"

#include <math.h>

enum { REPEATED_NANOSECONDS = 300, REPEATS_MAX = 64, SLOWDOWN_MAX = 4, PROGRAM_SAMPLES_MAX = 16 };

/* The clock may tick more coarsely than it is read, so this takes the mean of a batch; and a batch
 * may be interrupted, so it takes the quickest. */
static double measure_clock(void) {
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

TimingBatch *timing_batch_new(const Game *game) {
    TimingBatch *batch = memory_new(1, sizeof *batch);
    batch->game = game;
    batch->clock_cost = measure_clock();
    batch->moves = game_new_moves(game);
    batch->states = memory_new(TIMING_BATCH, game_state_room(game));
    return batch;
}

void timing_batch_free(TimingBatch *batch) {
    free(batch->moves);
    free(batch->states);
    free(batch);
}

static State *state_at(const TimingBatch *batch, size_t index) {
    return (State *)(batch->states + index * game_state_room(batch->game));
}

bool timing_batch_add(TimingBatch *batch, const State *state, bool sampled) {
    if (sampled)
        batch->sampled[batch->sample_count++] = (uint16_t)batch->count;
    game_copy(batch->game, state_at(batch, batch->count++), state);
    return batch->count == TIMING_BATCH;
}

/* Nanoseconds a call, over `calls` positions that lie `stride` bytes apart. */
static double time_calls(const TimingBatch *batch, const State *first, size_t stride,
                         size_t calls) {
    const Game *game = batch->game;
    Move *moves = batch->moves;
    const uint64_t start = clock_nanoseconds();
    for (size_t i = 0; i < calls; i++)
        game_generate(game, (const State *)((const char *)first + i * stride), moves);
    return fmax(0, (double)(clock_nanoseconds() - start) - batch->clock_cost) / (double)calls;
}

/* The call is repeated until it outweighs the clock. */
static GeneratorSample time_repeated(const TimingBatch *batch, const State *state) {
    const size_t count = game_generate(batch->game, state, batch->moves);
    const double rough = time_calls(batch, state, 0, 2);
    const size_t repeats = (size_t)fmin(REPEATS_MAX, 1 + REPEATED_NANOSECONDS / (rough + 1));
    /* The quicker of two, because either may be interrupted. */
    const double nanoseconds =
        fmin(time_calls(batch, state, 0, repeats), time_calls(batch, state, 0, repeats));
    return (GeneratorSample){(float)nanoseconds, (uint32_t)count};
}

/* The first quarter brings the code into the cache, and shows the predictor what is usual. */
static double time_pass(const TimingBatch *batch) {
    const size_t room = game_state_room(batch->game);
    const size_t first = batch->count / 4;
    for (size_t at = 0; at < batch->count * room; at += STATE_SIZE_SMALL)
        (void)((const volatile unsigned char *)batch->states)[at]; /* a prefetch may be dropped */
    time_calls(batch, state_at(batch, 0), room, first > 0 ? first : 1);
    return time_calls(batch, state_at(batch, first), room, batch->count - first);
}

/* Each call is a question to a program, so few are made. */
static size_t measure_program(TimingBatch *batch) {
    const size_t stride = 1 + batch->sample_count / PROGRAM_SAMPLES_MAX;
    const size_t count = batch->sample_count / stride;
    for (size_t i = 0; i < count; i++) {
        const State *state = state_at(batch, batch->sampled[i * stride]);
        GeneratorSample *sample = &batch->samples[i];
        *sample =
            (GeneratorSample){INFINITY, (uint32_t)game_generate(batch->game, state, batch->moves)};
        for (int tries = 0; tries < 2; tries++) { /* either may be interrupted */
            const uint64_t start = clock_nanoseconds();
            batch->game->regenerate(batch->game, state);
            sample->nanoseconds = fminf(sample->nanoseconds, (float)(clock_nanoseconds() - start));
        }
    }
    batch->count = batch->sample_count = 0;
    return count;
}

size_t timing_batch_measure(TimingBatch *batch) {
    if (batch->game->regenerate)
        return measure_program(batch);
    const size_t count = batch->sample_count;
    if (count > 0) {
        double mean = time_pass(batch);
        double repeated = 0;
        for (size_t i = 0; i < count; i++) {
            batch->samples[i] = time_repeated(batch, state_at(batch, batch->sampled[i]));
            repeated += batch->samples[i].nanoseconds / (double)count;
        }
        if (mean > SLOWDOWN_MAX * repeated) /* it may have been interrupted */
            mean = fmin(mean, time_pass(batch));
        for (size_t i = 0; repeated > 0 && i < count; i++)
            batch->samples[i].nanoseconds *= (float)(mean / repeated);
    }
    batch->count = batch->sample_count = 0;
    return count;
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
