/* The results of `arena bench`. */
#pragma once

#include "bench/store/store.h"

/* `benchmark` has the columns of a row of `benchmarks`, and under "figures" an array of rows of
 * `benchmark_figures`. It is borrowed, and gains the member "id". */
bool store_save_benchmark(Store *store, json_t *benchmark, Error *error);

/* The figures, oldest first, as rows of the view `benchmark_history`. A filter by player has none.
 * NULL on failure. */
json_t *store_load_benchmarks(Store *store, const RunFilter *filter, Error *error);
