#include "games/backgammon/td/weights.h"
#include "games/backgammon/training/trainer.h"
#include "support/support.h"

#include <unistd.h>

/* What release 1.0.0 wrote. */
typedef struct {
    struct {
        alignas(32) float board[208][256];
        float features[32][256], bias[256];
        float middle[256][32], middle_bias[32];
        float output[5][32], output_bias[8];
    } nets[2];
    float screen_board[208][128], screen_output[128];
} OldModel;

typedef struct {
    struct {
        OldModel model, gradient, mean, mean_square;
        uint64_t steps[3];
        double error[3];
    } learner;
    uint64_t seed, games_limit;
    double seconds_limit;
    uint64_t games;
    double seconds;
    uint64_t fresh, examined_games;
    double examined_seconds;
    uint64_t exam_games;
    char opponent[1024], uuid[37];
    uint64_t added;
} OldTrainer;

static Trainer *load_old(OldTrainer *old, Error *error) {
    static const CheckedFormat format = {.name = "checkpoint", .magic = "ARENA-CP", .version = 1};
    char path[] = "/tmp/arena-checkpoint-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    const Piece piece = {old, offsetof(OldTrainer, added) + sizeof old->added};
    assert_true(checked_file_write(&format, path, &piece, 1, error));
    Trainer *trainer = trainer_load(path, error);
    unlink(path);
    return trainer;
}

static void a_checkpoint_of_version_1_keeps_its_nets_and_its_plan(void **fixture) {
    OldTrainer *old = memory_new_aligned(sizeof *old);
    OldModel *model = &old->learner.model;
    model->nets[0].board[7][100] = model->nets[0].features[3][9] = model->nets[1].bias[200] = 1;
    model->nets[1].middle[5][30] = model->nets[0].middle_bias[4] = 1;
    model->nets[1].output[4][17] = model->nets[1].output_bias[2] = 1;
    model->screen_board[207][70] = model->screen_output[127] = 1;
    old->seed = 9, old->games_limit = 500, old->exam_games = 20;
    memcpy(old->opponent, "bop", 4);
    Error error;
    Trainer *trainer = load_old(old, &error);
    assert_non_null(trainer);
    assert_true(trainer->seed == 9 && trainer->limits.games == 500 && trainer->exam_games == 20);
    assert_string_equal(trainer->opponent, "bop");

    Evaluator *evaluator = evaluator_new(&shape_of_version_1);
    const Weights *weights = &evaluator->weights;
    model_quantise(&trainer->learner.average, &evaluator->weights);
    const Net *nets = weights->nets;
    const int16_t ones[] = {
        nets[0].board[7 * 256 + 100],
        nets[0].features[3 * 256 + 9],
        nets[1].bias[200],
        nets[1].later[0].factors[(2 * 32 + 30) * 2 + 1],
        nets[0].later[0].bias[4],
        nets[1].output.factors[4 * 32 + 17],
        nets[1].output.bias[2],
        weights->screen->board[207][70],
        weights->screen->output[127],
    };
    for (size_t i = 0; i < COUNT_OF(ones); i++)
        assert_true(ones[i] > 0);
    trainer_free(trainer);
    free(evaluator);

    old->fresh = 1; /* of no examples */
    assert_null(load_old(old, &error));
    assert_non_null(strstr(error.message, "damaged"));
    free(old);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_checkpoint_of_version_1_keeps_its_nets_and_its_plan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
