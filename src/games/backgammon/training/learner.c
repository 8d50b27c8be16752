#include "games/backgammon/training/learner.h"

#include <math.h>

#define MEAN_KEPT 0.9F
#define SQUARE_KEPT 0.995F
#define WEIGHT_DECAY 0.02F
#define DAMPING 0.1F /* added to each input's second moment, as a share of their mean */

enum {
    WARM_UP_STEPS = 100,
    BATCH_GROUPS_MAX = 16,
    EXAMPLES_PER_BATCH_GROUP = 8192, /* batches grow with the examples that there are */
    MOMENT_GROUPS = 3,               /* sampled in each lesson */
    MOMENT_LESSONS = 32,             /* how many the running means remember */
    AVERAGE_LESSONS = 128,
};

/* How many positions are studied for each fresh example. */
static const uint64_t repeats[PARTS] = {[PART_CONTACT] = 4, [PART_RACE] = 4, [PART_SCREEN] = 3};

Learner learner_new(const Shape *shape) {
    Learner learner = {.model = model_new(shape),
                       .average = model_new(shape),
                       .mean = model_new(shape),
                       .mean_square = model_new(shape)};
    for (ModelPart part = 0; part < PARTS; part++) {
        const RealNet *net = &learner.model.parts[part];
        for (size_t i = 0; i < net->depth; i++)
            learner.moment_count[part] += net->layers[i].rows * net->layers[i].rows;
        learner.moments[part] = memory_new(learner.moment_count[part], sizeof(float));
    }
    return learner;
}

void learner_free(Learner *learner) {
    model_free(&learner->model);
    model_free(&learner->average);
    model_free(&learner->mean);
    model_free(&learner->mean_square);
    for (ModelPart part = 0; part < PARTS; part++)
        free(learner->moments[part]);
}

/* One part's lesson. */
typedef struct {
    Learner *learner;
    ModelPart part;
    const Ring *ring;
    uint32_t window; /* how many of the latest examples it draws from */
    Rng rng;
    Pass pass;
    RealNet gradient; /* zero between steps */
    float *factors;   /* laid out like the moments */
} Study;

/* Siblings are not drawn, but come along. */
static bool can_draw(const Example *example, ModelPart part) {
    return part == PART_SCREEN ? example->has_rival
                               : example->stage == part && !example->is_sibling;
}

static Group draw_group(Study *study) {
    Group group;
    for (size_t count = 0; count < GROUP;) {
        const uint64_t age = rng_below(&study->rng, study->window);
        const Example *example = ring_at(study->ring, age);
        if (!can_draw(example, study->part))
            continue;
        __builtin_prefetch(example);
        group.examples[count++] = example;
        if (study->part == PART_SCREEN)
            group.examples[count++] = example;
        else if (count < GROUP && age > 0 && ring_at(study->ring, age - 1)->is_sibling)
            group.examples[count++] = ring_at(study->ring, age - 1);
    }
    return group;
}

/* The weight of this lesson in a running mean, which forgets faster while it is young. */
static float share_of_lesson(const Study *study, uint64_t most) {
    const uint64_t remembered = 1 + study->learner->progress[study->part].lessons / 8;
    return 1 / (float)(remembered < most ? remembered : most);
}

static void add_moments(const Sparse *inputs, float weight, float *moments, size_t size) {
    for (size_t at = 0; at < inputs->rows; at++) {
        const Term *end = sparse_row(inputs, at) + inputs->counts[at];
        for (const Term *one = sparse_row(inputs, at); one < end; one++) {
            float *row = moments + one->column * size;
            const float value = weight * one->value;
            for (const Term *other = one; other < end; other++)
                row[other->column] += value * other->value;
        }
    }
}

static void measure_inputs(Study *study) {
    const RealNet *net = study->pass.net;
    const float share = share_of_lesson(study, MOMENT_LESSONS);
    float *const all = study->learner->moments[study->part];
    const size_t count = study->learner->moment_count[study->part];
    for (size_t i = 0; i < count; i++) /* what is dropped would be slow, subnormal numbers */
        all[i] = fabsf(all[i]) < 1e-9F ? 0 : all[i] * (1 - share);
    for (size_t done = 0; done < MOMENT_GROUPS; done++) {
        const Group group = draw_group(study);
        pass_forward(&study->pass, &group);
        float *moments = all;
        for (size_t i = 0; i < net->depth; i++) {
            const size_t size = net->layers[i].rows;
            add_moments(&study->pass.inputs[i], share / (MOMENT_GROUPS * GROUP), moments, size);
            moments += size * size;
        }
    }
    float *factor = study->factors = memory_copy(all, count * sizeof(float));
    for (size_t i = 0; i < net->depth; i++) {
        const size_t size = net->layers[i].rows;
        float trace = 0;
        for (size_t k = 0; k < size; k++)
            trace += factor[k * size + k];
        const float damping = DAMPING * trace / (float)size;
        for (size_t k = 0; k < size; k++)
            factor[k * size + k] += damping;
        study->pass.algebra->factorise(factor, size);
        factor += size * size;
    }
}

/* Turns slopes into the direction of the step. */
static void adam(float *restrict slopes, float *restrict mean, float *restrict mean_square,
                 size_t count) {
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        /* The speck keeps the means of unused weights out of the slow, subnormal numbers. */
        const float slope = slopes[i] + 1e-12F;
        mean[i] += (1 - MEAN_KEPT) * (slope - mean[i]);
        mean_square[i] += (1 - SQUARE_KEPT) * (slope * slope - mean_square[i]);
        slopes[i] = mean[i] / (sqrtf(mean_square[i]) + 1e-4F);
    }
}

static void descend(float *restrict weights, float *restrict direction, size_t count, float rate) {
    const float kept = 1 - rate * WEIGHT_DECAY;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        weights[i] = kept * weights[i] - rate * direction[i];
        direction[i] = 0;
    }
}

static void step(Study *study, double rate) {
    Learner *learner = study->learner;
    const ModelPart part = study->part;
    /* A slow start stands in for Adam's correction of its young averages. */
    if (++learner->progress[part].steps < WARM_UP_STEPS)
        rate *= (double)learner->progress[part].steps / WARM_UP_STEPS;
    const float *factor = study->factors;
    for (size_t i = 0; i < study->gradient.depth; i++) {
        Matrix *slopes = &study->gradient.layers[i];
        const size_t count = matrix_count(slopes);
        study->pass.algebra->solve(factor, false, slopes);
        adam(slopes->numbers, learner->mean.parts[part].layers[i].numbers,
             learner->mean_square.parts[part].layers[i].numbers, count);
        study->pass.algebra->solve(factor, true, slopes);
        descend(learner->model.parts[part].layers[i].numbers, slopes->numbers, count, (float)rate);
        factor += slopes->rows * slopes->rows;
    }
}

static void update_average(const Study *study) {
    const float share = share_of_lesson(study, AVERAGE_LESSONS);
    const RealNet *net = study->pass.net;
    for (size_t i = 0; i < net->depth; i++) {
        float *average = study->learner->average.parts[study->part].layers[i].numbers;
        const float *weights = net->layers[i].numbers;
        const size_t count = matrix_count(&net->layers[i]);
#pragma omp simd
        for (size_t k = 0; k < count; k++)
            average[k] += share * (weights[k] - average[k]);
    }
}

static uint64_t within(uint64_t value, uint64_t low, uint64_t high) {
    return value < low ? low : value > high ? high : value;
}

/* How many groups to study: none unless a fresh example can be drawn. */
static uint64_t groups_due(const Lesson *lesson, ModelPart part) {
    uint64_t fresh = 0;
    bool drawable = false;
    for (uint64_t age = 0; age < lesson->fresh; age++) {
        const Example *example = ring_at(lesson->ring, age);
        fresh += part == PART_SCREEN ? example->has_rival : example->stage == part;
        drawable |= can_draw(example, part);
    }
    return drawable ? fresh * repeats[part] / GROUP : 0;
}

void learner_study(Learner *learner, ModelPart part, const Lesson *lesson) {
    const uint64_t groups = groups_due(lesson, part);
    if (groups == 0)
        return;
    Model gradient = model_new(&learner->model.shape);
    Study study = {
        .learner = learner,
        .part = part,
        .ring = lesson->ring,
        /* The newest quarter, as older targets came from a much weaker player. */
        .window = (uint32_t)within(lesson->ring->added / 4, lesson->fresh, RING_CAPACITY),
        .rng = rng_seeded(rng_derive(lesson->seed, part)),
        .pass = pass_new(&learner->model, part, algebra_best()),
        .gradient = gradient.parts[part],
    };
    measure_inputs(&study);
    const uint64_t batch = within(study.window / EXAMPLES_PER_BATCH_GROUP, 2, BATCH_GROUPS_MAX);
    const uint64_t steps = (groups + batch - 1) / batch;
    double squares = 0;
    for (uint64_t done = 0; done < steps * batch;) {
        const Group group = draw_group(&study);
        pass_forward(&study.pass, &group);
        squares += pass_backward(&study.pass, &group, &study.gradient);
        if (++done % batch == 0)
            step(&study, lesson->rate);
    }
    update_average(&study);
    learner->progress[part].lessons++;
    learner->progress[part].error = sqrt(squares / (double)(steps * batch));
    free(study.factors);
    pass_free(&study.pass);
    model_free(&gradient);
}
