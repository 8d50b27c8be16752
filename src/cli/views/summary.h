/* A match's result, for a person or as JSON. */
#pragma once

#include "bench/store/store.h"

void summary_print(const Run *run, const ForfeitSummary *forfeits, const char *database);
json_t *summary_json(const Run *run, const ForfeitSummary *forfeits);

/* The position, the reply and the stderr of a violation, as far as it has them. */
void summary_print_evidence(const Violation *violation, const char *indent);

/* The same after its reason. */
void summary_print_violation(const Violation *violation, const char *indent);
