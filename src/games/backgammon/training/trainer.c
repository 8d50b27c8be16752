#include "games/backgammon/training/trainer.h"

#include "base/clock.h"
#include "games/backgammon/training/selfplay.h"

#include <math.h>
#include <stdlib.h>

/* The learning rate holds for the first part of a training, and then falls in a line. */
#define RATE_HIGH 3e-4
#define RATE_LOW 2e-6
#define RATE_HELD 0.3

enum { STREAM_MODEL, STREAM_GAMES, STREAM_LESSONS };

Trainer *trainer_new(uint64_t seed, const Shape *shape, const Weights *from) {
    Trainer *trainer = memory_new(1, sizeof *trainer);
    origin_new_uuid(trainer->uuid);
    trainer->seed = seed;
    trainer->learner = learner_new(shape);
    Model *model = &trainer->learner.model;
    if (from)
        model_grow(model, from, rng_derive(seed, STREAM_MODEL));
    else
        model_randomise(model, rng_derive(seed, STREAM_MODEL));
    memcpy(trainer->learner.average.numbers, model->numbers, model->count * sizeof(float));
    return trainer;
}

void trainer_free(Trainer *trainer) {
    if (trainer)
        learner_free(&trainer->learner);
    free(trainer);
}

double training_progress(TrainingLimits limits, uint64_t games, double seconds) {
    return fmax(limits.games ? (double)games / (double)limits.games : 0,
                limits.seconds > 0 ? seconds / limits.seconds : 0);
}

static double learning_rate(double progress) {
    return RATE_LOW + (RATE_HIGH - RATE_LOW) * fmin(1, (1 - progress) / (1 - RATE_HELD));
}

void trainer_round(Trainer *trainer, Evaluator *evaluator, int threads) {
    const double began = clock_seconds();
    const uint64_t left = trainer->limits.games - trainer->games;
    const size_t games = trainer->limits.games && left < ROUND_GAMES ? left : ROUND_GAMES;
    const uint64_t games_seed = rng_derive(trainer->seed, STREAM_GAMES);
    const Lesson lesson = {
        .ring = &trainer->ring,
        .fresh = trainer->fresh,
        .rate = learning_rate(trainer_progress(trainer)),
        .seed = rng_derive(rng_derive(trainer->seed, STREAM_LESSONS), trainer->games),
    };
    State start = {.bytes = {0}};
    backgammon_start((Backgammon *)&start);
    Episode *episodes = memory_new(games, sizeof *episodes);

#pragma omp parallel num_threads(threads)
    {
        Lookahead lookahead = lookahead_new(evaluator);
#pragma omp for schedule(dynamic) nowait
        for (int part = 0; part < PARTS; part++)
            learner_study(&trainer->learner, (ModelPart)part, &lesson);
#pragma omp for schedule(dynamic) nowait
        for (size_t game = 0; game < games; game++)
            selfplay_game(&lookahead, &start, rng_derive(games_seed, trainer->games + game),
                          &episodes[game]);
        lookahead_free(&lookahead);
    }

    trainer->fresh = 0;
    for (const Episode *episode = episodes; episode < episodes + games; episode++) {
        for (size_t i = 0; i < episode->count; i++)
            ring_add(&trainer->ring, &episode->examples[i]);
        trainer->fresh += episode->count;
    }
    free(episodes);
    model_quantise(&trainer->learner.average, &evaluator->weights);
    trainer->games += games;
    trainer->seconds += clock_seconds() - began;
}
