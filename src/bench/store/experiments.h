/* What is stored beside matches: the results of `arena bench`, `train` and `tune`. */
#pragma once

#include "bench/store/store.h"

/* ---- Benchmarks ---- */

/* A row of `benchmarks`, which gains the member "id", and an array of rows of `benchmark_figures`.
 * Both are borrowed. */
bool store_save_benchmark(Store *store, json_t *benchmark, const json_t *figures, Error *error);

/* The figures, oldest first, as rows of the view `benchmark_history`. A filter by player has none.
 * NULL on failure. */
json_t *store_load_benchmarks(Store *store, const RunFilter *filter, Error *error);

/* ---- Trainings of a net, and their learning curves ---- */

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

/* ---- Tunings ----
 * Tunings, and their values after each round. Rows are JSON objects keyed by column, in which
 * `parameters` and `point` are arrays. Every json_t argument is taken over. */

bool store_add_tuning(Store *store, json_t *row, int64_t *id, Error *error);
bool store_add_tuning_point(Store *store, json_t *row, Error *error);
bool store_set_tuning(Store *store, int64_t id, const char *column, const char *text, Error *error);

/* The latest tuning with the plan of the row `like`, and perhaps its seed, that is not done, with
 * the columns of its last point. A JSON null if there is none, and NULL on failure. */
json_t *store_find_tuning(Store *store, json_t *like, bool same_seed, Error *error);

/* The run that shares the tuning's UUID. `*test` is NULL if there is none. */
bool store_load_tuning_test(Store *store, const char *uuid, Run **test, Error *error);

/* The latest `most` that have points, newest first. The member "points" of each is an array of
 * some hundreds of them at most, evenly spaced and with the last. NULL on failure. */
json_t *store_load_tunings(Store *store, const RunFilter *filter, int most, Error *error);
