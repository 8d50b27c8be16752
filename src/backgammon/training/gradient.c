#include "backgammon/training/gradient.h"

#include "base/exact_math.h"

#define LEAK (1.0F / (1 << NET_LEAK_SHIFT))
#define HUBER_LIMIT 0.04F

enum { LANES = 8, TILE = 64, TILE_VECTORS = TILE / LANES, MIDDLE_VECTORS = NET_MIDDLE / LANES };

typedef float Vector __attribute__((vector_size(LANES * sizeof(float))));

/* The first layer's inputs: a board's rows, each with the value 1, and the features not zero. */
typedef struct {
    const uint8_t *rows;
    size_t count;
    uint8_t features[FEATURES];
    float values[FEATURES];
} Inputs;

static ALWAYS_INLINE void add_scaled(float *to, const float *from, float factor, size_t count) {
    UNROLLED (size_t v = 0; v < count / LANES; v++)
        ((Vector *)to)[v] += ((const Vector *)from)[v] * factor;
}

static ALWAYS_INLINE float dot(const float *a, const float *b, size_t count) {
    Vector sum = {0};
    UNROLLED (size_t v = 0; v < count / LANES; v++)
        sum += ((const Vector *)a)[v] * ((const Vector *)b)[v];
    return ((sum[0] + sum[4]) + (sum[1] + sum[5])) + ((sum[2] + sum[6]) + (sum[3] + sum[7]));
}

/* Adds the inputs' weighted rows to TILE sums. The tables start at the tile's first column. */
static ALWAYS_INLINE void gather(const float *board, const float *features, size_t width,
                                 const Inputs *inputs, float *sums) {
    Vector tile[TILE_VECTORS];
    UNROLLED (size_t v = 0; v < TILE_VECTORS; v++)
        tile[v] = ((Vector *)sums)[v];
    for (size_t i = 0; i < BOARD_CHECKERS; i++)
        UNROLLED (size_t v = 0; v < TILE_VECTORS; v++)
            tile[v] += ((const Vector *)(board + inputs->rows[i] * width))[v];
    for (size_t i = 0; i < inputs->count; i++)
        UNROLLED (size_t v = 0; v < TILE_VECTORS; v++)
            tile[v] +=
                ((const Vector *)(features + inputs->features[i] * width))[v] * inputs->values[i];
    UNROLLED (size_t v = 0; v < TILE_VECTORS; v++)
        ((Vector *)sums)[v] = tile[v];
}

/* The reverse: adds TILE slopes to the inputs' rows. */
static ALWAYS_INLINE void scatter(float *board, float *features, size_t width, const Inputs *inputs,
                                  const float *slopes) {
    Vector tile[TILE_VECTORS];
    UNROLLED (size_t v = 0; v < TILE_VECTORS; v++)
        tile[v] = ((const Vector *)slopes)[v];
    for (size_t i = 0; i < BOARD_CHECKERS; i++) {
        Vector *row = (Vector *)(board + inputs->rows[i] * width);
        UNROLLED (size_t v = 0; v < TILE_VECTORS; v++)
            row[v] += tile[v];
    }
    for (size_t i = 0; i < inputs->count; i++) {
        Vector *row = (Vector *)(features + inputs->features[i] * width);
        const float value = inputs->values[i];
        UNROLLED (size_t v = 0; v < TILE_VECTORS; v++)
            row[v] += tile[v] * value;
    }
}

/* What the forward pass leaves for the backward one. */
typedef struct {
    alignas(32) float first[NET_WIDTH];
    float middle[NET_MIDDLE];
    Inputs inputs;
    size_t active_count;
    uint8_t active[NET_WIDTH]; /* the first-layer units above zero */
} Pass;

static ALWAYS_INLINE void forward(const RealNet *net, const Example *example, Pass *pass) {
    Inputs *inputs = &pass->inputs;
    size_t count = 0;
    for (size_t i = 0; i < FEATURES; i++) {
        inputs->features[count] = (uint8_t)i;
        inputs->values[count] = (float)example->features[i] / FEATURE_ONE;
        count += example->features[i] != 0;
    }
    inputs->rows = example->rows;
    inputs->count = count;
    memcpy(pass->first, net->bias, sizeof pass->first);
    for (size_t at = 0; at < NET_WIDTH; at += TILE)
        gather((const float *)net->board + at, (const float *)net->features + at, NET_WIDTH, inputs,
               pass->first + at);

    count = 0;
    for (size_t unit = 0; unit < NET_WIDTH; unit++) {
        pass->active[count] = (uint8_t)unit;
        count += pass->first[unit] > 0;
    }
    pass->active_count = count;
    Vector sums[MIDDLE_VECTORS];
    UNROLLED (size_t v = 0; v < MIDDLE_VECTORS; v++)
        sums[v] = ((const Vector *)net->middle_bias)[v];
    for (size_t i = 0; i < count; i++)
        UNROLLED (size_t v = 0; v < MIDDLE_VECTORS; v++)
            sums[v] +=
                ((const Vector *)net->middle[pass->active[i]])[v] * pass->first[pass->active[i]];
    UNROLLED (size_t v = 0; v < MIDDLE_VECTORS; v++)
        ((Vector *)pass->middle)[v] = sums[v];
}

/* `slopes` are those of the loss at the middle layer's sums. */
static ALWAYS_INLINE void backward(const RealNet *net, const Pass *pass, const float *slopes,
                                   RealNet *gradient) {
    alignas(32) float first_slopes[NET_WIDTH] = {0};
    add_scaled(gradient->middle_bias, slopes, 1, NET_MIDDLE);
    for (size_t i = 0; i < pass->active_count; i++) {
        const size_t unit = pass->active[i];
        first_slopes[unit] = dot(net->middle[unit], slopes, NET_MIDDLE);
        add_scaled(gradient->middle[unit], slopes, pass->first[unit], NET_MIDDLE);
    }
    add_scaled(gradient->bias, first_slopes, 1, NET_WIDTH);
    for (size_t at = 0; at < NET_WIDTH; at += TILE)
        scatter((float *)gradient->board + at, (float *)gradient->features + at, NET_WIDTH,
                &pass->inputs, first_slopes + at);
}

static ALWAYS_INLINE float of_net(const RealNet *net, const Example *example, RealNet *gradient) {
    static const float points[OUTPUTS] = {2, 1, 1, -1, -1};
    static const float leaks[2] = {LEAK, 1};
    Pass pass;
    forward(net, example, &pass);
    alignas(32) float gains[NET_MIDDLE];
    for (size_t i = 0; i < NET_MIDDLE; i++) {
        gains[i] = leaks[pass.middle[i] > 0];
        pass.middle[i] *= gains[i];
    }
    alignas(32) float slopes[NET_MIDDLE] = {0};
    float equity_error = 0;
    for (size_t output = 0; output < OUTPUTS; output++) {
        const float logit =
            net->output_bias[output] + dot(net->output[output], pass.middle, NET_MIDDLE);
        const float chance = logit < -20 ? 0 : (float)(1 / (1 + exact_exp(-logit)));
        const float error = chance - example->targets[output];
        const float slope = output == OUTPUT_WIN ? 2 * error : error;
        equity_error += points[output] * error;
        gradient->output_bias[output] += slope;
        add_scaled(gradient->output[output], pass.middle, slope, NET_MIDDLE);
        add_scaled(slopes, net->output[output], slope, NET_MIDDLE);
    }
    for (size_t i = 0; i < NET_MIDDLE; i++)
        slopes[i] *= gains[i];
    backward(net, &pass, slopes, gradient);
    return equity_error;
}

static ALWAYS_INLINE float of_screen(const RealScreen *screen, const Example *example,
                                     RealScreen *gradient) {
    const Inputs inputs[2] = {{.rows = example->rows}, {.rows = example->rival_rows}};
    alignas(32) float units[2][SCREEN_WIDTH] = {0};
    for (size_t k = 0; k < 2; k++) {
        for (size_t at = 0; at < SCREEN_WIDTH; at += TILE)
            gather((const float *)screen->board + at, NULL, SCREEN_WIDTH, &inputs[k],
                   units[k] + at);
        for (size_t i = 0; i < SCREEN_WIDTH; i++)
            units[k][i] = units[k][i] > 0 ? units[k][i] : 0;
    }
    const float error = dot(units[0], screen->output, SCREEN_WIDTH) -
                        dot(units[1], screen->output, SCREEN_WIDTH) - example->lead;
    const float held = error > HUBER_LIMIT    ? HUBER_LIMIT
                       : error < -HUBER_LIMIT ? -HUBER_LIMIT
                                              : error;
    for (size_t k = 0; k < 2; k++) {
        const float slope = k == 0 ? held : -held;
        alignas(32) float slopes[SCREEN_WIDTH] = {0};
        add_scaled(gradient->output, units[k], slope, SCREEN_WIDTH);
        add_scaled(slopes, screen->output, slope, SCREEN_WIDTH);
        for (size_t i = 0; i < SCREEN_WIDTH; i++)
            slopes[i] = units[k][i] > 0 ? slopes[i] : 0;
        for (size_t at = 0; at < SCREEN_WIDTH; at += TILE)
            scatter((float *)gradient->board + at, NULL, SCREEN_WIDTH, &inputs[k], slopes + at);
    }
    return error;
}

static float of_net_plain(const RealNet *net, const Example *example, RealNet *gradient) {
    return of_net(net, example, gradient);
}

CPU_MODERN static float of_net_modern(const RealNet *net, const Example *example,
                                      RealNet *gradient) {
    return of_net(net, example, gradient);
}

static float of_screen_plain(const RealScreen *screen, const Example *example,
                             RealScreen *gradient) {
    return of_screen(screen, example, gradient);
}

CPU_MODERN static float of_screen_modern(const RealScreen *screen, const Example *example,
                                         RealScreen *gradient) {
    return of_screen(screen, example, gradient);
}

Gradients gradients_for(bool modern_cpu) {
    return modern_cpu ? (Gradients){of_net_modern, of_screen_modern}
                      : (Gradients){of_net_plain, of_screen_plain};
}
