/* Fits the model to replayed examples. Its three parts learn apart from each other, so each may
 * have a thread.
 *
 * A layer's inputs are far from independent, which makes plain gradient descent slow. So steps are
 * AdamW's, but taken as though each layer's inputs had been whitened: the gradient is divided by
 * the Cholesky factor of their second moments, and the step by its transpose. */
#pragma once

#include "games/backgammon/training/example.h"
#include "games/backgammon/training/model.h"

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
