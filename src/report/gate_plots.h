/* A picture for each of a gate's checks, to go with its Markdown. */
#pragma once

#include "bench/suite/check.h"

/* For gate.md they go in the folder gate-plots, as check-1.svg, check-1.png and so on, numbered as
 * the rows of its table. Those of an earlier gate are removed. */
bool gate_plots_save(const CheckList *checks, const char *markdown, Error *error);
