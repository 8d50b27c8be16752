/* A whole training: rounds of self-play, with exams, checkpoints and the database between them. */
#pragma once

#include "bench/store/trainings.h"
#include "engine/referee/entrant.h"
#include "games/backgammon/training/trainer.h"

/* Either call may be NULL. */
typedef struct {
    void (*on_round)(void *context, const Trainer *trainer);
    void (*on_exam)(void *context, const Trainer *trainer, const CurvePoint *point);
    void *context;
} TrainingWatcher;

typedef struct {
    const char *weights; /* the file to write; the checkpoint is this with CHECKPOINT_SUFFIX */
    const char *database;
    const char *label; /* or NULL */
    uint64_t pause_at; /* stop after the round that reaches so many games; 0 for never */
    int threads;
    Spawner *spawner;
    TrainingWatcher watcher;
} TrainingSettings;

typedef struct {
    int64_t id;      /* in the database; 0 if nothing was started */
    CurvePoint last; /* the final exam */
} TrainingResult;

/* Runs `trainer` to its limits or its pause. If it is interrupted or fails on the way, its
 * checkpoint and weights are saved first. */
bool training_run(Trainer *trainer, const TrainingSettings *settings, TrainingResult *result,
                  Error *error);
