/* A result in the lines of fastchess, which programmers paste into pull requests and read with
 * scripts. A figure that the games do not give is "n/a". */
#pragma once

#include "bench/run/run.h"

/* Elo and nElo, LOS, the games, the pairs, and for a test its ratio. */
void pasted_results_print(const Run *run);
