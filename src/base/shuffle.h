/* A seeded permutation that needs no memory, so that any worker can ask for any place in it. */
#pragma once

#include <stdint.h>

/* What stands at `place` when 0..count-1 are shuffled. Stored runs depend on these exact values. */
uint64_t shuffle_at(uint64_t seed, uint64_t count, uint64_t place);
