#include "backgammon/training/learner.h"

#include "backgammon/training/gradient.h"

#include <math.h>

#define MEAN_KEPT 0.9F
#define SQUARE_KEPT 0.995F
#define WEIGHT_DECAY 0.02F

enum { BATCH = 256, WARM_UP_STEPS = 200 };

/* How often an example is studied, on average. */
static const uint64_t repeats[PARTS] = {[PART_CONTACT] = 8, [PART_RACE] = 8, [PART_SCREEN] = 6};

static bool concerns(const Example *example, NetLearner part) {
    return part == PART_SCREEN ? example->has_rival : example->stage == part;
}

static float *part_of(Model *model, NetLearner part) {
    return part == PART_SCREEN ? (float *)&model->screen : (float *)&model->nets[part];
}

static ALWAYS_INLINE void adam(float *restrict weights, float *restrict gradient,
                               float *restrict mean, float *restrict mean_square, size_t count,
                               float rate) {
    const float kept = 1 - rate * WEIGHT_DECAY;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        /* The speck keeps the means of unused weights out of the slow, subnormal numbers. */
        const float slope = gradient[i] + 1e-12F;
        gradient[i] = 0;
        mean[i] += (1 - MEAN_KEPT) * (slope - mean[i]);
        mean_square[i] += (1 - SQUARE_KEPT) * (slope * slope - mean_square[i]);
        weights[i] = kept * weights[i] - rate * mean[i] / (sqrtf(mean_square[i]) + 1e-4F);
    }
}

static ALWAYS_INLINE void step(Learner *learner, NetLearner part, double rate) {
    const size_t size = part == PART_SCREEN ? sizeof(RealScreen) : sizeof(RealNet);
    /* A slow start stands in for Adam's correction of its young averages. */
    if (++learner->steps[part] < WARM_UP_STEPS)
        rate *= (double)learner->steps[part] / WARM_UP_STEPS;
    adam(part_of(&learner->model, part), part_of(&learner->gradient, part),
         part_of(&learner->mean, part), part_of(&learner->mean_square, part), size / sizeof(float),
         (float)rate);
}

static void step_plain(Learner *learner, NetLearner part, double rate) {
    step(learner, part, rate);
}

CPU_MODERN static void step_modern(Learner *learner, NetLearner part, double rate) {
    step(learner, part, rate);
}

/* Draws from the newest quarter of all examples so far, as older targets came from a much weaker
 * player. Some fresh example must concern `part`. */
static void draw_batch(const Lesson *lesson, NetLearner part, Rng *rng,
                       const Example *batch[BATCH]) {
    uint64_t window = lesson->ring->added / 4;
    window = window < lesson->fresh ? lesson->fresh : window;
    window = window > RING_CAPACITY ? RING_CAPACITY : window;
    for (size_t count = 0; count < BATCH;) {
        batch[count] = ring_at(lesson->ring, rng_below(rng, (uint32_t)window));
        __builtin_prefetch(batch[count]);
        __builtin_prefetch(batch[count]->targets);
        count += concerns(batch[count], part);
    }
}

void learner_study(Learner *learner, NetLearner part, const Lesson *lesson) {
    const bool modern = cpu_is_modern();
    const Gradients gradients = gradients_for(modern);
    Model *model = &learner->model;
    Model *gradient = &learner->gradient;
    uint64_t fresh = 0;
    for (uint64_t age = 0; age < lesson->fresh; age++)
        fresh += concerns(ring_at(lesson->ring, age), part);
    const uint64_t steps = fresh * repeats[part] / BATCH;

    Rng rng = rng_seeded(rng_derive(lesson->seed, part));
    double squares = 0;
    for (uint64_t done = 0; done < steps; done++) {
        const Example *batch[BATCH];
        draw_batch(lesson, part, &rng, batch);
        for (size_t i = 0; i < BATCH; i++) {
            const float error =
                part == PART_SCREEN
                    ? gradients.of_screen(&model->screen, batch[i], &gradient->screen)
                    : gradients.of_net(&model->nets[part], batch[i], &gradient->nets[part]);
            squares += error * error;
        }
        (modern ? step_modern : step_plain)(learner, part, lesson->rate);
    }
    if (steps > 0)
        learner->error[part] = sqrt(squares / (double)(steps * BATCH));
}
