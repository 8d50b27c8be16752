/* Fits the model to replayed examples. Its three parts learn apart from each other, so each may
 * have a thread.
 *
 * A layer's inputs are far from independent, which makes plain gradient descent slow. So steps are
 * AdamW's, but taken as though each layer's inputs had been whitened: the gradient is divided by
 * the Cholesky factor of their second moments, and the step by its transpose. */
#pragma once

#include "games/backgammon/training/model.h"

/* What self-play hands to the learners: a position just after a move. */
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

/* Plain bytes. */
typedef struct {
    uint64_t lessons, steps;
    double error; /* root mean square, in points, over the last lesson */
} Progress;

typedef struct {
    Model model;
    Model average; /* of the model over the last lessons: less noisy, so this is what plays */
    Model mean, mean_square; /* of the whitened gradient */
    float *moments[PARTS];   /* of each layer's inputs in turn, as the upper half of a square */
    size_t moment_count[PARTS];
    Progress progress[PARTS];
} Learner;

/* All zeros. */
Learner learner_new(const Shape *shape);
void learner_free(Learner *learner);

typedef struct {
    const Ring *ring;
    uint64_t fresh; /* how many examples are new since the last lesson */
    double rate;
    uint64_t seed;
} Lesson;

/* Takes steps in proportion to the number of fresh examples that concern `part`. */
void learner_study(Learner *learner, ModelPart part, const Lesson *lesson);

/* Backpropagation, for a group of positions at a time.
 *
 * A net's loss is its outputs' cross-entropy, a win counting twice as it does in equity. Play
 * depends only on which of two moves is better, so for siblings the loss also has Huber's of the
 * difference in their equities, SIBLING_WEIGHT times. The screen's loss is Huber's of the lead over
 * the rival. */

#define SIBLING_WEIGHT 6.0F
#define HUBER_LIMIT 0.04F

enum { GROUP = 128 };

/* The positions of a group, in which a sibling comes just after the example that it belongs to.
 * For the screen every example is there twice, the second time for its rival. */
typedef struct {
    const Example *examples[GROUP];
} Group;

/* Scratch space for one part of a model. */
typedef struct {
    const Algebra *algebra;
    const RealNet *net;
    ModelPart part;
    Sparse inputs[LAYERS_MAX + 1]; /* of each layer, by position */
    Sparse by_input;
    Matrix sums[LAYERS_MAX + 1], slopes[LAYERS_MAX + 1];
} Pass;

Pass pass_new(const Model *model, ModelPart part, const Algebra *algebra);
void pass_free(Pass *pass);

/* Works out `inputs` and `sums`. */
void pass_forward(Pass *pass, const Group *group);

/* Then adds the gradient of the group's loss to `gradient`. Returns the mean square error in
 * points. */
float pass_backward(Pass *pass, const Group *group, RealNet *gradient);
