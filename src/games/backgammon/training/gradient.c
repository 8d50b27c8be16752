#include "games/backgammon/training/learner.h"

#include "base/exact_math.h"

#define LEAK (1.0F / (1 << NET_LEAK_SHIFT))

Pass pass_new(const Model *model, ModelPart part, const Algebra *algebra) {
    const RealNet *net = &model->parts[part];
    Pass pass = {algebra, net, part, .by_input = sparse_new(1 + WIDTH_MAX, GROUP)};
    for (size_t i = 0; i < net->depth; i++) {
        pass.inputs[i] = sparse_new(GROUP, net->layers[i].rows);
        pass.sums[i] = matrix_new(GROUP, net->layers[i].width);
        pass.slopes[i] = matrix_new(GROUP, net->layers[i].width);
    }
    return pass;
}

void pass_free(Pass *pass) {
    free(pass->by_input.terms);
    for (size_t i = 0; i < pass->net->depth; i++) {
        free(pass->inputs[i].terms);
        free(pass->sums[i].numbers);
        free(pass->slopes[i].numbers);
    }
}

static void clear(Matrix *matrix) {
    memset(matrix->numbers, 0, matrix_count(matrix) * sizeof(float));
}

/* Checkers that share a row are neighbours in `rows`, and become one term. */
static uint32_t list_board(const uint8_t rows[BOARD_CHECKERS], Term *terms) {
    uint32_t count = 0;
    uint32_t run = 0;
    for (size_t i = 0; i < BOARD_CHECKERS; i++) {
        const bool same = i > 0 && rows[i] == rows[i - 1];
        count += !same;
        run = run * same + 1;
        terms[count - 1] = (Term){ROW_BOARD + (uint32_t)rows[i], (float)run};
    }
    return count;
}

static uint32_t list_example(const Example *example, Term *terms) {
    terms[0] = (Term){0, 1};
    uint32_t count = 1 + list_board(example->rows, terms + 1);
    for (uint32_t i = 0; i < FEATURES; i++) {
        terms[count] = (Term){ROW_FEATURES + i, (float)example->features[i] / FEATURE_ONE};
        count += example->features[i] != 0;
    }
    return count;
}

static uint32_t list_units(const Matrix *sums, size_t position, bool leaky, Term *terms) {
    const uint32_t panel = (uint32_t)matrix_panel(sums);
    uint32_t count = 1;
    terms[0] = (Term){0, 1};
    for (uint32_t at = 0; at < sums->width; at += panel) {
        const float *sum = matrix_at(sums, position, at);
        if (leaky)
            for (uint32_t i = 0; i < panel; i++) {
                const float leaked = sum[i] * LEAK;
                terms[count++] = (Term){1 + at + i, sum[i] > leaked ? sum[i] : leaked};
            }
        else
            UNROLLED (uint32_t i = 0; i < panel; i++) {
                terms[count] = (Term){1 + at + i, sum[i]};
                count += sum[i] > 0;
            }
    }
    return count;
}

void pass_forward(Pass *pass, const Group *group) {
    for (size_t i = 0; i < pass->net->depth; i++) {
        Sparse *inputs = &pass->inputs[i];
        for (size_t at = 0; at < GROUP; at++) {
            const Example *example = group->examples[at];
            Term *terms = sparse_row(inputs, at);
            inputs->counts[at] =
                i > 0 ? list_units(&pass->sums[i - 1], at, i > 1, terms)
                : pass->part == PART_SCREEN
                    ? list_board(at % 2 ? example->rival_rows : example->rows, terms)
                    : list_example(example, terms);
        }
        clear(&pass->sums[i]);
        pass->algebra->add_product(inputs, &pass->net->layers[i], &pass->sums[i]);
    }
}

static float huber_slope(float error) {
    return error > HUBER_LIMIT ? HUBER_LIMIT : error < -HUBER_LIMIT ? -HUBER_LIMIT : error;
}

static float net_slopes(const Group *group, const Matrix *logits, Matrix *slopes) {
    static const float points[OUTPUTS] = {2, 1, 1, -1, -1};
    float errors[GROUP] = {0};
    float gains[GROUP][OUTPUTS]; /* of equity, for each logit */
    float squares = 0;
    for (size_t at = 0; at < GROUP; at++) {
        for (size_t i = 0; i < OUTPUTS; i++) {
            const float logit = *matrix_at(logits, at, i);
            const float chance = logit > 20    ? 1
                                 : logit > -20 ? (float)(1 / (1 + exact_exp(-logit)))
                                               : 0;
            const float error = chance - group->examples[at]->targets[i];
            *matrix_at(slopes, at, i) = i == OUTPUT_WIN ? 2 * error : error;
            errors[at] += points[i] * error;
            gains[at][i] = points[i] * chance * (1 - chance);
        }
        squares += errors[at] * errors[at];
        if (at == 0 || !group->examples[at]->is_sibling)
            continue;
        const float pull = SIBLING_WEIGHT * huber_slope(errors[at] - errors[at - 1]);
        for (size_t i = 0; i < OUTPUTS; i++) {
            *matrix_at(slopes, at, i) += pull * gains[at][i];
            *matrix_at(slopes, at - 1, i) -= pull * gains[at - 1][i];
        }
    }
    return squares / GROUP;
}

static float screen_slopes(const Group *group, const Matrix *scores, Matrix *slopes) {
    float squares = 0;
    for (size_t at = 0; at < GROUP; at += 2) {
        const float error =
            *matrix_at(scores, at, 0) - *matrix_at(scores, at + 1, 0) - group->examples[at]->lead;
        *matrix_at(slopes, at, 0) = huber_slope(error);
        *matrix_at(slopes, at + 1, 0) = -huber_slope(error);
        squares += error * error;
    }
    return 2 * squares / GROUP;
}

static void leak_slopes(const float *restrict sums, float *restrict slopes, size_t count) {
    static const float gains[2] = {LEAK, 1};
    for (size_t i = 0; i < count; i++)
        slopes[i] *= gains[sums[i] > 0];
}

float pass_backward(Pass *pass, const Group *group, RealNet *gradient) {
    const size_t last = pass->net->depth - 1;
    const float error = pass->part == PART_SCREEN
                            ? screen_slopes(group, &pass->sums[last], &pass->slopes[last])
                            : net_slopes(group, &pass->sums[last], &pass->slopes[last]);
    for (size_t i = last;; i--) {
        const Matrix *layer = &pass->net->layers[i];
        pass->by_input.rows = layer->rows;
        sparse_transpose(&pass->inputs[i], &pass->by_input);
        pass->algebra->add_product(&pass->by_input, &pass->slopes[i], &gradient->layers[i]);
        if (i == 0)
            return error;
        Matrix *below = &pass->slopes[i - 1];
        clear(below);
        pass->algebra->add_dots(&pass->by_input, layer, &pass->slopes[i], below);
        if (i > 1)
            leak_slopes(pass->sums[i - 1].numbers, below->numbers, matrix_count(below));
    }
}
