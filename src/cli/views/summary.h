/* A match's result, for a person or as JSON. */
#pragma once

#include "bench/store/store.h"

void summary_print(const Run *run, const ForfeitSummary *forfeits, const char *database);
json_t *summary_json(const Run *run, const ForfeitSummary *forfeits);

/* The lines that tell what a player did wrong. */
void summary_print_violation(const Violation *violation, const char *indent);
