/* A Run as a row of the `runs` table, and back. */
#pragma once

#include "bench/match/run.h"

/* The columns that are settled when the run is planned. */
json_t *run_row_plan(const Run *run);

/* The columns that change as it is played. */
json_t *run_row_progress(const Run *run);

/* NULL if the row makes no sense. The book that its column `book` names is left to the caller. */
Run *run_row_read(const json_t *row);
