#include "backgammon/training/model.h"

#include <math.h>

static void randomise(void *reals, size_t size, double limit, Rng *rng) {
    for (size_t i = 0; i < size / sizeof(float); i++)
        ((float *)reals)[i] = (float)((2 * rng_unit(rng) - 1) * limit);
}

void model_randomise(Model *model, uint64_t seed) {
    Rng rng = rng_seeded(seed);
    for (RealNet *net = model->nets; net < model->nets + STAGES; net++) {
        randomise(net->board, sizeof net->board, 0.1, &rng);
        randomise(net->features, sizeof net->features, 0.15, &rng);
        randomise(net->middle, sizeof net->middle, 0.12, &rng);
        randomise(net->output, sizeof net->output, 0.15, &rng);
    }
    randomise(model->screen.board, sizeof model->screen.board, 0.1, &rng);
    randomise(model->screen.output, sizeof model->screen.output, 0.05, &rng);
}

static int16_t fixed(float real, int bits) {
    const float scaled = real * (float)(1 << bits);
    return (int16_t)(scaled > INT16_MAX   ? INT16_MAX
                     : scaled > INT16_MIN ? lrintf(scaled)
                                          : INT16_MIN);
}

static void quantise(const void *reals, size_t size, int bits, void *integers) {
    for (size_t i = 0; i < size / sizeof(float); i++)
        ((int16_t *)integers)[i] = fixed(((const float *)reals)[i], bits);
}

static void quantise_net(const RealNet *real, Net *net) {
    quantise(real->board, sizeof real->board, SUM_BITS, net->board);
    quantise(real->features, sizeof real->features, FACTOR_BITS, net->features);
    quantise(real->bias, sizeof real->bias, SUM_BITS, net->bias);
    for (size_t unit = 0; unit < NET_WIDTH; unit++)
        for (size_t i = 0; i < NET_MIDDLE; i++)
            net->middle[unit / 2][i][unit % 2] = fixed(real->middle[unit][i], FACTOR_BITS);
    quantise(real->middle_bias, sizeof real->middle_bias, SUM_BITS, net->middle_bias);
    quantise(real->output, sizeof real->output, FACTOR_BITS, net->output);
    quantise(real->output_bias, sizeof real->output_bias, SUM_BITS, net->output_bias);
}

void model_quantise(const Model *model, Weights *weights) {
    for (size_t stage = 0; stage < STAGES; stage++)
        quantise_net(&model->nets[stage], &weights->nets[stage]);
    const RealScreen *screen = &model->screen;
    quantise(screen->board, sizeof screen->board, SUM_BITS, weights->screen.board);
    quantise(screen->output, sizeof screen->output, FACTOR_BITS, weights->screen.output);
}
