/* Fits the model to replayed examples with AdamW. Its three parts learn apart from each other, so
 * each may have a thread. */
#pragma once

#include "backgammon/training/example.h"
#include "backgammon/training/model.h"

typedef enum {
    PART_CONTACT = STAGE_CONTACT,
    PART_RACE = STAGE_RACE,
    PART_SCREEN,
    PARTS,
} NetLearner;

/* Plain bytes, which a checkpoint holds. */
typedef struct {
    Model model;
    Model gradient; /* zero between steps */
    Model mean, mean_square;
    uint64_t steps[PARTS];
    double error[PARTS]; /* root mean square, in points, over the last lesson */
} Learner;

typedef struct {
    const Ring *ring;
    uint64_t fresh; /* how many examples are new since the last lesson */
    double rate;
    uint64_t seed;
} Lesson;

/* Takes steps in proportion to the number of fresh examples that concern `part`. */
void learner_study(Learner *learner, NetLearner part, const Lesson *lesson);
