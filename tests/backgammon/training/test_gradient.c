#include "backgammon/training/gradient.h"
#include "backgammon/training/selfplay.h"
#include "support/support.h"

#include <math.h>

/* A random model, and a game that it played. */
typedef struct {
    Model model, gradient, other;
    Episode episode;
    Evaluator *evaluator;
} Fixture;

static int play_a_game(void **state) {
    Fixture *fixture = *state = memory_new_aligned(sizeof *fixture);
    model_randomise(&fixture->model, 1);
    fixture->evaluator = evaluator_new();
    model_quantise(&fixture->model, &fixture->evaluator->weights);
    Lookahead lookahead = lookahead_new(fixture->evaluator);
    const Rules rules = must_parse_rules("backgammon");
    selfplay_game(&lookahead, &rules.initial, 1, &fixture->episode);
    lookahead_free(&lookahead);
    assert_true(fixture->episode.count > 20);
    return 0;
}

static int clean_up(void **state) {
    free(((Fixture *)*state)->evaluator);
    free(*state);
    return 0;
}

/* The net as a textbook writes it. */
static void plain_chances(const RealNet *net, const Example *example, double chances[OUTPUTS]) {
    double middle[NET_MIDDLE] = {0};
    for (size_t unit = 0; unit < NET_WIDTH; unit++) {
        double sum = net->bias[unit];
        for (size_t i = 0; i < BOARD_CHECKERS; i++)
            sum += net->board[example->rows[i]][unit];
        for (size_t i = 0; i < FEATURES; i++)
            sum += (double)net->features[i][unit] * example->features[i] / FEATURE_ONE;
        for (size_t i = 0; i < NET_MIDDLE; i++)
            middle[i] += fmax(sum, 0) * net->middle[unit][i];
    }
    for (size_t output = 0; output < OUTPUTS; output++) {
        double logit = net->output_bias[output];
        for (size_t i = 0; i < NET_MIDDLE; i++) {
            const double sum = middle[i] + net->middle_bias[i];
            logit += fmax(sum, sum / 8) * net->output[output][i];
        }
        chances[output] = 1 / (1 + exp(-logit));
    }
}

static double net_loss(const Model *model, const Example *example) {
    double chances[OUTPUTS];
    plain_chances(&model->nets[STAGE_CONTACT], example, chances);
    double loss = 0;
    for (size_t i = 0; i < OUTPUTS; i++) {
        const double target = example->targets[i];
        loss -= (i == OUTPUT_WIN ? 2 : 1) *
                (target * log(chances[i]) + (1 - target) * log(1 - chances[i]));
    }
    return loss;
}

static double screen_loss(const Model *model, const Example *example) {
    double error = -example->lead;
    for (size_t unit = 0; unit < SCREEN_WIDTH; unit++) {
        double own = 0;
        double rival = 0;
        for (size_t i = 0; i < BOARD_CHECKERS; i++) {
            own += model->screen.board[example->rows[i]][unit];
            rival += model->screen.board[example->rival_rows[i]][unit];
        }
        error += (fmax(own, 0) - fmax(rival, 0)) * model->screen.output[unit];
    }
    return fabs(error) < 0.04 ? error * error / 2 : 0.04 * (fabs(error) - 0.02);
}

static void add_gradients(Gradients gradients, const Model *model, const Example *example,
                          Model *sum) {
    gradients.of_net(&model->nets[STAGE_CONTACT], example, &sum->nets[STAGE_CONTACT]);
    gradients.of_screen(&model->screen, example, &sum->screen);
}

static void gradients_are_the_slopes_of_the_losses(void **state) {
    Fixture *fixture = *state;
    Model *model = &fixture->model;
    const Example *example = &fixture->episode.examples[4];
    while (!example->has_rival)
        example++;
    memset(&fixture->gradient, 0, sizeof(Model));
    add_gradients(gradients_for(false), model, example, &fixture->gradient);

    RealNet *net = &model->nets[STAGE_CONTACT];
    float *const stretches[] = {
        net->board[example->rows[0]],
        net->features[FEATURE_REAR],
        net->bias,
        net->middle[0],
        net->middle[1],
        net->middle[2],
        net->middle_bias,
        net->output[OUTPUT_WIN],
        net->output[OUTPUT_LOSE_GAMMON],
        net->output_bias,
        model->screen.board[example->rows[0]],
        model->screen.output + SCREEN_WIDTH / 2,
    };
    size_t sloping = 0;
    for (size_t i = 0; i < COUNT_OF(stretches); i++)
        for (float *weight = stretches[i]; weight < stretches[i] + 8; weight++) {
            const float kept = *weight;
            const float above = *weight = kept + 1e-5F;
            double rise = net_loss(model, example) + screen_loss(model, example);
            const float below = *weight = kept - 1e-5F;
            rise -= net_loss(model, example) + screen_loss(model, example);
            *weight = kept;
            const double slope = rise / (above - below);
            assert_near(((float *)&fixture->gradient)[weight - (float *)model], slope,
                        1e-6 + 1e-3 * fabs(slope));
            sloping += fabs(slope) > 1e-4;
        }
    assert_true(sloping > 40);
}

static void every_cpu_finds_the_same_gradients(void **state) {
    Fixture *fixture = *state;
    Model *const sums[] = {&fixture->gradient, &fixture->other};
    for (int fast = 0; fast < 2; fast++) {
        memset(sums[fast], 0, sizeof(Model));
        for (size_t i = 0; i < fixture->episode.count; i++)
            add_gradients(gradients_for(fast && cpu_is_modern()), &fixture->model,
                          &fixture->episode.examples[i], sums[fast]);
    }
    assert_memory_equal(sums[0], sums[1], sizeof(Model));
}

static void the_integer_net_says_what_the_real_one_does(void **state) {
    Fixture *fixture = *state;
    const Kernels *kernels = fixture->evaluator->kernels;
    for (size_t i = 0; i < fixture->episode.count; i++) {
        const Example *example = &fixture->episode.examples[i];
        const Net *net = &fixture->evaluator->weights.nets[example->stage];
        int16_t sums[NET_WIDTH];
        Features features;
        memcpy(sums, net->bias, sizeof sums);
        memcpy(features.values, example->features, sizeof features.values);
        kernels->add_rows((const int16_t *)net->board, NET_WIDTH, example->rows, sums);
        int32_t logits[OUTPUTS];
        kernels->forward(net, sums, &(RowChanges){0}, &features, logits);
        double chances[OUTPUTS];
        plain_chances(&fixture->model.nets[example->stage], example, chances);
        for (size_t k = 0; k < OUTPUTS; k++)
            assert_near(ldexp(logits[k], -SUM_BITS - FACTOR_BITS),
                        log(chances[k] / (1 - chances[k])), 0.005);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gradients_are_the_slopes_of_the_losses),
        cmocka_unit_test(every_cpu_finds_the_same_gradients),
        cmocka_unit_test(the_integer_net_says_what_the_real_one_does),
    };
    return cmocka_run_group_tests(tests, play_a_game, clean_up);
}
