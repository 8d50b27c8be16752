/* The evaluator's nets, in fixed point, and the file that holds them.
 *
 *     30 board rows + 32 features -> 256 (ReLU) -> 32 (leaky ReLU) -> 5 (sigmoid)    a Net
 *     30 board rows               -> 128 (ReLU) -> 1                                 the Screen
 *
 * There is one Net for positions with contact and one for races. The Screen only ranks the moves of
 * one turn, so that a Net need look at few of them. */
#pragma once

#include "backgammon/td/features.h"

/* For one side. A gammon counts also as a win, and a backgammon also as a gammon. */
typedef enum {
    OUTPUT_WIN,
    OUTPUT_WIN_GAMMON,
    OUTPUT_WIN_BACKGAMMON,
    OUTPUT_LOSE_GAMMON,
    OUTPUT_LOSE_BACKGAMMON,
    OUTPUTS,
} Output;

typedef enum { STAGE_CONTACT, STAGE_RACE, STAGES } Stage;

enum {
    NET_WIDTH = 256,
    NET_MIDDLE = 32,
    NET_LEAK_SHIFT = 3, /* below zero the middle layer passes on an eighth */
    SCREEN_WIDTH = 128,
    SUM_BITS = 10,    /* binary places of sums, biases and board rows */
    FACTOR_BITS = 12, /* binary places of the weights that multiply something */
};

typedef struct {
    alignas(32) int16_t board[BOARD_ROWS][NET_WIDTH];
    int16_t features[FEATURES][NET_WIDTH];
    int16_t bias[NET_WIDTH];
    int16_t middle[NET_WIDTH / 2][NET_MIDDLE][2]; /* by pairs of inputs, most of them silent */
    int16_t middle_bias[NET_MIDDLE];
    int16_t output[OUTPUTS][NET_MIDDLE];
    int16_t output_bias[16]; /* OUTPUTS of them, and zeros to fill a vector */
} Net;

typedef struct {
    alignas(32) int16_t board[BOARD_ROWS][SCREEN_WIDTH];
    int16_t output[SCREEN_WIDTH];
} Screen;

typedef struct {
    Net nets[STAGES];
    Screen screen;
} Weights;

/* After the name of a weights file, this names the checkpoint of its training. */
#define CHECKPOINT_SUFFIX ".checkpoint"

/* Reads the file `path`, or the built-in weights for NULL. A damaged file is refused. */
bool weights_load(const char *path, Weights *weights, Error *error);
bool weights_save(const char *path, const Weights *weights, Error *error);
