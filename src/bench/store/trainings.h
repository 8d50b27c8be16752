/* Trainings of a net, and their learning curves. */
#pragma once

#include "bench/store/store.h"

typedef struct {
    const char *uuid;
    const char *label; /* or NULL */
    uint64_t seed;
    const char *opponent;
    const char *weights; /* the file that it writes */
    uint64_t games;      /* played so far */
} TrainingRow;

/* One exam. */
typedef struct {
    uint64_t games; /* of self-play before it */
    double seconds; /* that those took */
    uint64_t exam_games;
    Estimate score, points; /* the net's, a game */
    double error;           /* the contact net's root mean square, in points; 0 before it learns */
} CurvePoint;

/* Adds the training, or takes up the one with this UUID and drops its points past `row->games`. */
bool store_begin_training(Store *store, const TrainingRow *row, int64_t *id, Error *error);
bool store_add_curve_point(Store *store, int64_t id, const CurvePoint *point, Error *error);

/* `status` is "done", "interrupted" or "failed". */
bool store_end_training(Store *store, int64_t id, const char *status, Error *error);

/* A point as an object, whose keys are the columns of training_points. */
json_t *curve_point_json(const CurvePoint *point);

/* The rows of `trainings` that have points, oldest first. The member "curve" of each is an array of
 * them, in order of games. A filter by player has none. NULL on failure. */
json_t *store_load_trainings(Store *store, const RunFilter *filter, Error *error);
