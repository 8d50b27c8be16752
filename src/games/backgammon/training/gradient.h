/* Backpropagation, for a group of positions at a time.
 *
 * A net's loss is its outputs' cross-entropy, a win counting twice as it does in equity. Play
 * depends only on which of two moves is better, so for siblings the loss also has Huber's of the
 * difference in their equities, SIBLING_WEIGHT times. The screen's loss is Huber's of the lead over
 * the rival. */
#pragma once

#include "games/backgammon/training/example.h"
#include "games/backgammon/training/model.h"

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
