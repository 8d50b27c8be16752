/* Bringing other databases into one. */
#pragma once

#include "bench/store/store.h"

typedef struct {
    uint64_t added;    /* runs that were not here */
    uint64_t extended; /* runs that were here unfinished, and had come further there */
    uint64_t known;    /* runs that were here already */
    uint64_t others;   /* suites, benchmarks, trainings and tunings that were not here */
} MergeCounts;

/* Copies from each file whatever has a UUID that `store` lacks, all in one transaction. */
bool store_merge(Store *store, char *const *paths, size_t count, MergeCounts *counts, Error *error);
