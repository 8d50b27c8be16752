/* Tunings, and their values after each round. Rows are JSON objects keyed by column, in which
 * `parameters` and `point` are arrays. Every json_t argument is taken over. */
#pragma once

#include "bench/store/store.h"

bool store_add_tuning(Store *store, json_t *row, int64_t *id, Error *error);
bool store_add_tuning_point(Store *store, json_t *row, Error *error);
bool store_set_tuning_status(Store *store, int64_t id, const char *status, Error *error);

/* The latest tuning with the plan of the row `like`, and perhaps its seed, that is not done, with
 * the columns of its last point. A JSON null if there is none, and NULL on failure. */
json_t *store_find_tuning(Store *store, json_t *like, bool same_seed, Error *error);

/* The run that shares the tuning's UUID. `*test` is NULL if there is none. */
bool store_load_tuning_test(Store *store, const char *uuid, Run **test, Error *error);

/* The latest `most` that have points, newest first. The member "points" of each is an array of
 * some hundreds of them at most, evenly spaced and with the last. NULL on failure. */
json_t *store_load_tunings(Store *store, const RunFilter *filter, int most, Error *error);
