/* How many games had each result, for results too large and too various to have a cell each. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { LARGE_RESULTS_MAX = 256 };

/* `LargeResults large = {0}` is empty and ready. */
typedef struct {
    int16_t points[LARGE_RESULTS_MAX]; /* in rising order */
    uint64_t games[LARGE_RESULTS_MAX];
    size_t count;
    uint64_t others; /* games whose result first came when the table was full */
} LargeResults;

void large_results_add(LargeResults *large, int16_t points, uint64_t games);
uint64_t large_results_at(const LargeResults *large, int points);
