/* A Run as a row of the `runs` table, and back. */
#pragma once

#include "bench/match/run.h"
#include "bench/store/column.h"

extern const ColumnTable runs_table;

json_t *run_row_whole(const Run *run);

/* Only the columns that change as it is played. */
json_t *run_row_progress(const Run *run);

/* NULL if the row makes no sense. The book that its column `book` names is left to the caller. */
Run *run_row_read(const json_t *row);

/* run_summary_json, with the exported columns, the origin and the command that repeats the run. */
json_t *run_row_export(const Run *run);
