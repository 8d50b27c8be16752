/* Views of the stored figures of `arena bench`, which are rows of `benchmark_history`. */
#pragma once

#include "report/report_data.h"

/* An object from each game to the array of its latest figures for `task`, fewest threads first. */
json_t *benchmarks_latest(const ReportData *data, const char *task);

/* The figure with the most threads in such an array. */
const json_t *benchmarks_widest(const json_t *figures);

/* Adds the figure's benchmark, with its seed and command, unless `html` names it already. */
void benchmarks_add_source(Text *html, const json_t *figure);
