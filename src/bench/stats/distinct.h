/* Counts different hashes in fixed space: exactly up to DISTINCT_EXACT, and beyond that to about
 * 0.5%, by keeping only the hashes whose top `level` bits are zero (Wegman's adaptive sampling). */
#pragma once

#include "base/str.h"

#include <stdint.h>

enum { DISTINCT_EXACT = 65536 };

typedef struct {
    uint64_t *slots; /* an open-addressed set, in which 0 is a free slot */
    size_t count;
    unsigned level;
} Distinct;

Distinct distinct_new(void);
void distinct_free(Distinct *distinct);
void distinct_add(Distinct *distinct, uint64_t hash);

/* More than DISTINCT_EXACT exactly when it is an estimate. */
uint64_t distinct_count(const Distinct *distinct);

/* The state as bytes, and back into a new counter. */
void distinct_save(const Distinct *distinct, Text *bytes);
bool distinct_load(Distinct *distinct, const void *bytes, size_t size);
