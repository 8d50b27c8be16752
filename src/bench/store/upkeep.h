/* Bringing other databases into one, and removing runs from it. */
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

typedef struct {
    int64_t first, last;
} IdRange;

typedef VECTOR(IdRange) Ranges;

/* Removes runs and suites with everything that hangs on them, all or nothing. Each range must hold
 * one that exists. Refuses what is being played, and a part of a gate. For a `dry_run`, a store
 * that is open for reading will do. Returns NULL, or an object with the number of `games` and these
 * ids:
 *
 *     runs               those named, and those of the named suites that no other has reused
 *     suites             those named, and those that have lost their last run
 *     kept_runs          the runs of the named suites that pass to another, which reused them
 *     shortened_suites   the suites that lose some of their runs */
json_t *store_delete(Store *store, const Ranges *runs, const Ranges *suites, bool dry_run,
                     Error *error);
