#include "games/backgammon/training/model.h"

#include <math.h>

static void add_layer(Model *model, ModelPart part, size_t rows, size_t width) {
    RealNet *net = &model->parts[part];
    net->layers[net->depth++] = (Matrix){NULL, rows, width};
    model->count += rows * width;
}

Model model_new(const Shape *shape) {
    Model model = {.shape = *shape};
    for (Stage stage = 0; stage < STAGES; stage++) {
        size_t rows = ROW_FEATURES + FEATURES;
        for (size_t i = 0; i < shape_depth(shape, stage); i++) {
            add_layer(&model, (ModelPart)stage, rows, shape->widths[stage][i]);
            rows = 1 + (size_t)shape->widths[stage][i];
        }
        add_layer(&model, (ModelPart)stage, rows, OUTPUT_COLUMNS);
    }
    add_layer(&model, PART_SCREEN, ROW_FEATURES, SCREEN_WIDTH);
    add_layer(&model, PART_SCREEN, 1 + SCREEN_WIDTH, OUTPUT_COLUMNS);
    float *next = model.numbers = memory_new_aligned(model.count * sizeof(float));
    for (RealNet *net = model.parts; net < model.parts + PARTS; net++)
        for (Matrix *layer = net->layers; layer < net->layers + net->depth; layer++) {
            layer->numbers = next;
            next += matrix_count(layer);
        }
    return model;
}

void model_free(Model *model) {
    free(model->numbers);
}

/* A weight in fixed point. `number` is NULL for those that only the model has. */
typedef struct {
    int16_t *number;
    int bits;
} Fixed;

static Fixed fixed_at(const Weights *weights, ModelPart part, size_t layer, size_t row,
                      size_t unit) {
    if (part == PART_SCREEN) {
        if (row == 0 || (layer > 0 && unit > 0))
            return (Fixed){0};
        return layer == 0 ? (Fixed){&weights->screen->board[row - ROW_BOARD][unit], SUM_BITS}
                          : (Fixed){&weights->screen->output[row - 1], FACTOR_BITS};
    }
    const Net *net = &weights->nets[part];
    if (layer == 0 && row >= ROW_FEATURES)
        return (Fixed){&net->features[(row - ROW_FEATURES) * net->width + unit], FACTOR_BITS};
    if (layer == 0)
        return (Fixed){row ? &net->board[(row - ROW_BOARD) * net->width + unit] : &net->bias[unit],
                       SUM_BITS};
    const bool last = layer > net->later_count;
    const Layer *of = last ? &net->output : &net->later[layer - 1];
    if (unit >= of->width)
        return (Fixed){0};
    if (row == 0)
        return (Fixed){&of->bias[unit], SUM_BITS};
    const size_t input = row - 1;
    const size_t at =
        last ? unit * of->inputs + input : (input / 2 * of->width + unit) * 2 + input % 2;
    return (Fixed){&of->factors[at], FACTOR_BITS};
}

static int16_t nearest(float real, int bits) {
    const float scaled = real * (float)(1 << bits);
    return (int16_t)(scaled > INT16_MAX   ? INT16_MAX
                     : scaled > INT16_MIN ? lrintf(scaled)
                                          : INT16_MIN);
}

void model_quantise(const Model *model, Weights *weights) {
    for (ModelPart part = 0; part < PARTS; part++)
        for (size_t i = 0; i < model->parts[part].depth; i++) {
            const Matrix layer = model->parts[part].layers[i];
            for (size_t row = 0; row < layer.rows; row++)
                for (size_t unit = 0; unit < layer.width; unit++) {
                    const Fixed fixed = fixed_at(weights, part, i, row, unit);
                    if (fixed.number)
                        *fixed.number = nearest(*matrix_at(&layer, row, unit), fixed.bits);
                }
        }
}

/* Adds noise to the weights of the units from `first` up to `end`. */
static void shake(Matrix *layer, size_t first, size_t end, Rng *rng) {
    const double limit = sqrt(2.0 / (double)layer->rows);
    for (size_t row = 1; row < layer->rows; row++)
        for (size_t unit = first; unit < end; unit++)
            *matrix_at(layer, row, unit) += (float)((2 * rng_unit(rng) - 1) * limit);
}

void model_randomise(Model *model, uint64_t seed) {
    Rng rng = rng_seeded(seed);
    for (RealNet *net = model->parts; net < model->parts + PARTS; net++)
        for (Matrix *layer = net->layers; layer < net->layers + net->depth - 1; layer++)
            shake(layer, 0, layer->width, &rng);
}

bool model_can_grow(const Shape *from, const Shape *to) {
    for (Stage stage = 0; stage < STAGES; stage++)
        for (size_t i = 0; i < LAYERS_MAX; i++)
            if (to->widths[stage][i] < from->widths[stage][i])
                return false;
    return true;
}

static void copy_layer(const Weights *weights, ModelPart part, size_t index, const Matrix *size,
                       Matrix *layer) {
    for (size_t row = 0; row < size->rows; row++)
        for (size_t unit = 0; unit < size->width; unit++) {
            const Fixed fixed = fixed_at(weights, part, index, row, unit);
            if (fixed.number)
                *matrix_at(layer, row, unit) = (float)*fixed.number / (float)(1 << fixed.bits);
        }
}

/* `layer` has the outputs' sums as its first units, but is no longer the last. Each gets a negated
 * twin, as the difference of the two is linear again, and `next` takes that. */
static void pass_outputs_on(Matrix *layer, Matrix *next, Rng *rng) {
    const float gain = 1 / (1 + 1.0F / (1 << NET_LEAK_SHIFT));
    for (size_t output = 0; output < OUTPUTS; output++) {
        for (size_t row = 0; row < layer->rows; row++)
            *matrix_at(layer, row, OUTPUTS + output) = -*matrix_at(layer, row, output);
        *matrix_at(next, 1 + output, output) = gain;
        *matrix_at(next, 1 + OUTPUTS + output, output) = -gain;
    }
    shake(layer, 2 * OUTPUTS, layer->width, rng);
}

void model_grow(Model *model, const Weights *weights, uint64_t seed) {
    Rng rng = rng_seeded(seed);
    Model small = model_new(&weights->shape);
    for (ModelPart part = 0; part < PARTS; part++) {
        const RealNet *old = &small.parts[part];
        Matrix *layers = model->parts[part].layers;
        for (size_t i = 0; i < old->depth; i++)
            copy_layer(weights, part, i, &old->layers[i], &layers[i]);
        /* New first units start near old ones, and so are as seldom active. */
        for (size_t row = 0; row < layers->rows; row++)
            for (size_t unit = old->layers->width; unit < layers->width; unit++)
                *matrix_at(layers, row, unit) = *matrix_at(layers, row, unit % old->layers->width);
        for (size_t i = 0; i + 1 < model->parts[part].depth; i++)
            if (i + 1 < old->depth)
                shake(&layers[i], old->layers[i].width, layers[i].width, &rng);
            else
                pass_outputs_on(&layers[i], &layers[i + 1], &rng);
    }
    model_free(&small);
}
