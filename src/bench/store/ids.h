/* The ids of runs, suites, benchmarks and trainings. None is given twice, even after a DELETE, so a
 * number in an old log or in another table never comes to mean something else. */
#pragma once

#include "bench/store/sql.h"

/* Both work within a transaction. */
bool ids_take(Store *store, const char *table, int64_t *id, Error *error);

/* Inserts `row`, which is taken over, under a new id. */
bool ids_insert(Store *store, const char *table, json_t *row, int64_t *id, Error *error);
