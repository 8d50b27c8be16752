/* The nets of backgammon/td/weights.h in floating point, which is how they learn. */
#pragma once

#include "backgammon/td/weights.h"

typedef struct {
    alignas(32) float board[BOARD_ROWS][NET_WIDTH];
    float features[FEATURES][NET_WIDTH];
    float bias[NET_WIDTH];
    float middle[NET_WIDTH][NET_MIDDLE]; /* by input, so that silent units can be skipped */
    float middle_bias[NET_MIDDLE];
    float output[OUTPUTS][NET_MIDDLE];
    float output_bias[8]; /* OUTPUTS of them, and zeros to fill a vector */
} RealNet;

typedef struct {
    alignas(32) float board[BOARD_ROWS][SCREEN_WIDTH];
    float output[SCREEN_WIDTH];
} RealScreen;

/* Also the shape of whatever there is one of for each weight, such as gradients. */
typedef struct {
    RealNet nets[STAGES];
    RealScreen screen;
} Model;

/* Gives a zeroed model its random start. */
void model_randomise(Model *model, uint64_t seed);

/* The nearest weights in fixed point. */
void model_quantise(const Model *model, Weights *weights);
