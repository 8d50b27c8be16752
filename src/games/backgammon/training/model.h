/* The nets of games/backgammon/td/weights.h in floating point, which is how they learn. */
#pragma once

#include "games/backgammon/td/weights.h"
#include "games/backgammon/training/matrix.h"

typedef enum {
    PART_CONTACT = STAGE_CONTACT,
    PART_RACE = STAGE_RACE,
    PART_SCREEN,
    PARTS,
} ModelPart;

/* A layer has a row for each input and a column for each unit. Row 0 is the bias. */
enum {
    ROW_BOARD = 1, /* in a first layer */
    ROW_FEATURES = ROW_BOARD + BOARD_ROWS,
    OUTPUT_COLUMNS = 8, /* of a last layer, whose spare ones stay zero */
};

typedef struct {
    size_t depth; /* with the layer of outputs */
    Matrix layers[LAYERS_MAX + 1];
} RealNet;

/* Also the shape of whatever there is one of for each weight, such as gradients. */
typedef struct {
    Shape shape;
    RealNet parts[PARTS];
    float *numbers; /* of all layers */
    size_t count;
} Model;

/* All zeros. */
Model model_new(const Shape *shape);
void model_free(Model *model);

/* Gives a zeroed model its random start. */
void model_randomise(Model *model, uint64_t seed);

/* Whether a net of the shape `to` has room for every unit of `from`. */
bool model_can_grow(const Shape *from, const Shape *to);

/* Makes a zeroed model, which has room for them, say what `weights` say. Its further units start
 * at random, with no say in the result. */
void model_grow(Model *model, const Weights *weights, uint64_t seed);

/* The nearest weights in fixed point. The shapes are the same. */
void model_quantise(const Model *model, Weights *weights);
