#include "games/backgammon/training/learner.h"
#include "games/backgammon/training/trainer.h"
#include "support/support.h"

#include <math.h>

/* It has layers of each width of panel. */
static const Shape shape = {.widths = {{128, 64, 96}, {128, 32}}};

/* A random model, and positions from games that it played. */
typedef struct {
    Model model;
    Evaluator *evaluator;
    Example examples[GROUP];
    Group groups[PARTS];
} Fixture;

static int play_some_games(void **state) {
    Fixture *fixture = *state = memory_new(1, sizeof *fixture);
    fixture->model = model_new(&shape);
    model_randomise(&fixture->model, 1);
    Rng rng = rng_seeded(1);
    for (size_t i = 0; i < fixture->model.count; i++)
        fixture->model.numbers[i] += (float)(rng_unit(&rng) - 0.5) / 8;
    fixture->evaluator = evaluator_new(&shape);
    model_quantise(&fixture->model, &fixture->evaluator->weights);
    Lookahead lookahead = lookahead_new(fixture->evaluator);
    const Rules rules = must_parse_rules("backgammon");
    Episode *episode = memory_new(1, sizeof *episode);
    for (size_t count = 0, siblings = 0; count < GROUP;) {
        selfplay_game(&lookahead, &rules.initial, count, episode);
        for (size_t i = 0; i < episode->count && count < GROUP; i++, count++) {
            fixture->examples[count] = episode->examples[i];
            siblings += episode->examples[i].is_sibling;
            fixture->groups[PART_CONTACT].examples[count] = &fixture->examples[count];
            fixture->groups[PART_SCREEN].examples[count] = &fixture->examples[count / 2];
        }
        assert_true(siblings > 5);
    }
    free(episode);
    lookahead_free(&lookahead);
    return 0;
}

static int clean_up(void **state) {
    Fixture *fixture = *state;
    model_free(&fixture->model);
    free(fixture->evaluator);
    free(fixture);
    return 0;
}

/* The net as a textbook writes it. The screen has no `features`, and no first bias. */
static void plain_logits(const RealNet *net, const uint8_t *rows, const int16_t *features,
                         double logits[OUTPUTS]) {
    double inputs[1 + WIDTH_MAX] = {features != NULL};
    for (size_t i = 0; i < BOARD_CHECKERS; i++)
        inputs[ROW_BOARD + rows[i]]++;
    for (size_t i = 0; features && i < FEATURES; i++)
        inputs[ROW_FEATURES + i] = (double)features[i] / FEATURE_ONE;
    for (size_t i = 0; i < net->depth; i++) {
        const Matrix *layer = &net->layers[i];
        double sums[WIDTH_MAX] = {0};
        for (size_t row = 0; row < layer->rows; row++)
            for (size_t unit = 0; inputs[row] != 0 && unit < layer->width; unit++)
                sums[unit] += inputs[row] * *matrix_at(layer, row, unit);
        inputs[0] = 1;
        for (size_t unit = 0; unit < layer->width; unit++)
            inputs[1 + unit] = fmax(sums[unit], i ? sums[unit] / 8 : 0);
        memcpy(logits, sums, OUTPUTS * sizeof *sums);
    }
}

static double huber(double error) {
    return fabs(error) < 0.04 ? error * error / 2 : 0.04 * (fabs(error) - 0.02);
}

static double net_loss(const RealNet *net, const Group *group) {
    static const double points[OUTPUTS] = {2, 1, 1, -1, -1};
    double loss = 0;
    double error_before = 0;
    for (size_t at = 0; at < GROUP; at++) {
        const Example *example = group->examples[at];
        double logits[OUTPUTS];
        plain_logits(net, example->rows, example->features, logits);
        double error = 0;
        for (size_t i = 0; i < OUTPUTS; i++) {
            const double chance = 1 / (1 + exp(-logits[i]));
            const double target = example->targets[i];
            loss -=
                (i == OUTPUT_WIN ? 2 : 1) * (target * log(chance) + (1 - target) * log(1 - chance));
            error += points[i] * (chance - target);
        }
        loss += example->is_sibling ? SIBLING_WEIGHT * huber(error - error_before) : 0;
        error_before = error;
    }
    return loss;
}

static double screen_loss(const RealNet *net, const Group *group) {
    double loss = 0;
    for (size_t at = 0; at < GROUP; at += 2) {
        double own[OUTPUTS];
        double rival[OUTPUTS];
        plain_logits(net, group->examples[at]->rows, NULL, own);
        plain_logits(net, group->examples[at]->rival_rows, NULL, rival);
        loss += huber(own[0] - rival[0] - group->examples[at]->lead);
    }
    return loss;
}

static Model gradient_of(const Fixture *fixture, ModelPart part) {
    Model gradient = model_new(&shape);
    Pass pass = pass_new(&fixture->model, part, algebra_best());
    pass_forward(&pass, &fixture->groups[part]);
    pass_backward(&pass, &fixture->groups[part], &gradient.parts[part]);
    pass_free(&pass);
    return gradient;
}

static void assert_slopes(Fixture *fixture, ModelPart part,
                          double (*loss)(const RealNet *, const Group *)) {
    Model gradient = gradient_of(fixture, part);
    const RealNet *net = &fixture->model.parts[part];
    Rng rng = rng_seeded(part);
    for (size_t i = 0; i < net->depth; i++)
        for (size_t sloping = 0, tries = 0; sloping < 4; tries++) {
            assert_true(tries < 200);
            const size_t at = rng_below(&rng, (uint32_t)matrix_count(&net->layers[i]));
            float *weight = &net->layers[i].numbers[at];
            const float kept = *weight;
            const float above = *weight = kept + 1e-6F;
            double rise = loss(net, &fixture->groups[part]);
            const float below = *weight = kept - 1e-6F;
            rise -= loss(net, &fixture->groups[part]);
            *weight = kept;
            const double slope = rise / (above - below);
            assert_near(gradient.parts[part].layers[i].numbers[at], slope,
                        2e-6 + 1e-3 * fabs(slope));
            sloping += fabs(slope) > 1e-4;
        }
    model_free(&gradient);
}

static void gradients_are_the_slopes_of_the_losses(void **state) {
    assert_slopes(*state, PART_CONTACT, net_loss);
    assert_slopes(*state, PART_SCREEN, screen_loss);
}

static void solving_undoes_multiplying(void **state) {
    enum { SIZE = 3, WIDTH = 8 };
    static const float square[SIZE][SIZE] = {{4, 12, -16}, {12, 37, -43}, {-16, -43, 98}};
    Matrix product = matrix_new(SIZE, WIDTH);
    for (size_t row = 0; row < SIZE; row++)
        for (size_t column = 0; column < SIZE; column++)
            *matrix_at(&product, row, column) = square[row][column];
    float *factor = memory_copy(square, sizeof square);
    const Algebra *algebra = algebra_best();
    algebra->factorise(factor, SIZE);
    algebra->solve(factor, false, &product);
    algebra->solve(factor, true, &product);
    for (size_t row = 0; row < SIZE; row++)
        for (size_t column = 0; column < WIDTH; column++)
            assert_near(*matrix_at(&product, row, column), row == column, 1e-4);
    free(factor);
    free(product.numbers);
}

static void the_integer_net_says_what_the_real_one_does(void **state) {
    Fixture *fixture = *state;
    const Kernels *kernels = fixture->evaluator->kernels;
    for (const Example *example = fixture->examples; example < fixture->examples + GROUP;
         example++) {
        const Net *net = &fixture->evaluator->weights.nets[example->stage];
        int16_t sums[WIDTH_MAX];
        Features features;
        memcpy(sums, net->bias, net->width * sizeof *sums);
        memcpy(features.values, example->features, sizeof features.values);
        kernels->add_rows(net->board, net->width, example->rows, sums);
        int32_t logits[OUTPUTS];
        kernels->forward(net, sums, &(RowChanges){0}, &features, logits);
        double expected[OUTPUTS];
        plain_logits(&fixture->model.parts[example->stage], example->rows, example->features,
                     expected);
        for (size_t k = 0; k < OUTPUTS; k++)
            assert_near(ldexp(logits[k], -SUM_BITS - FACTOR_BITS) +
                            ldexp(net->output.bias[k], -SUM_BITS),
                        expected[k], 0.005);
    }
}

static void a_grown_net_says_what_the_small_one_did(void **state) {
    static const Shape larger = {.widths = {{384, 96, 96, 32}, {256, 64, 32, 32}}};
    Fixture *fixture = *state;
    assert_true(model_can_grow(&shape, &larger));
    assert_false(model_can_grow(&larger, &shape));
    Model grown = model_new(&larger);
    model_grow(&grown, &fixture->evaluator->weights, 1);
    for (const Example *example = fixture->examples; example < fixture->examples + GROUP; example++)
        for (Stage stage = 0; stage < STAGES; stage++) {
            double before[OUTPUTS];
            double after[OUTPUTS];
            plain_logits(&fixture->model.parts[stage], example->rows, example->features, before);
            plain_logits(&grown.parts[stage], example->rows, example->features, after);
            for (size_t k = 0; k < OUTPUTS; k++)
                assert_near(after[k], before[k], 0.005);
        }
    model_free(&grown);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gradients_are_the_slopes_of_the_losses),
        cmocka_unit_test(solving_undoes_multiplying),
        cmocka_unit_test(the_integer_net_says_what_the_real_one_does),
        cmocka_unit_test(a_grown_net_says_what_the_small_one_did),
    };
    return cmocka_run_group_tests(tests, play_some_games, clean_up);
}
