/* A match's result, for a person. */
#pragma once

#include "bench/store/store.h"

void summary_print(Store *store, const Run *run, const char *database);

/* The position, the reply and the stderr of a violation, as far as it has them. */
void summary_print_evidence(const Violation *violation, const char *indent);

/* The same after its reason. */
void summary_print_violation(const Violation *violation, const char *indent);

/* Elo and nElo, LOS, the games, the pairs, and for a test its ratio, in the lines of fastchess,
 * which programmers paste into pull requests and read with scripts. What the games do not give is
 * "n/a". */
void summary_print_pasted(const Run *run);
