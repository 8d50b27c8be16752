/* The rows of a run's games and forfeits. */
#pragma once

#include "bench/store/column.h"
#include "bench/store/store.h"

/* The members are a block's game's, and a Violation's. The two share their places in CSV. */
extern const ColumnTable games_table, forfeits_table;

/* Within the caller's transaction. */
bool games_insert(Store *store, const Run *run, const Batch *batch, Error *error);
