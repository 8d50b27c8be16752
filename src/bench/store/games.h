/* The rows of a run's games and forfeits. */
#pragma once

#include "bench/store/sql.h"

/* Within the caller's transaction. */
bool games_insert(Store *store, const Run *run, const Batch *batch, Error *error);
