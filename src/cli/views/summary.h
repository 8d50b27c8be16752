/* A match's result, for a person. */
#pragma once

#include "bench/store/store.h"

void summary_print(Store *store, const Run *run, const char *database);

/* The position, the reply and the stderr of a violation, as far as it has them. */
void summary_print_evidence(const Violation *violation, const char *indent);

/* The same after its reason. */
void summary_print_violation(const Violation *violation, const char *indent);
