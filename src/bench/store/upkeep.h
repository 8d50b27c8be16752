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

/* ---- Deleting ----
 * Removing runs and suites, with everything that hangs on them. */

typedef struct {
    int64_t first, last;
} IdRange;

/* Each range must hold at least one that exists. */
typedef struct {
    const IdRange *runs, *suites;
    size_t run_count, suite_count;
    bool dry_run; /* for which a store that is open for reading will do */
} DeletionRequest;

typedef struct {
    RunIds runs;      /* those named, and those of the named suites that no other has reused */
    RunIds suites;    /* those named, and those that have lost their last run */
    RunIds kept;      /* the runs of the named suites that pass to another, which reused them */
    RunIds shortened; /* the suites that lose some of their runs */
    int64_t games;    /* played in `runs` */
} Deletion;

/* All or nothing. Refuses what is being played, and a part of a gate. Damaged runs can be deleted.
 * Succeed or not, `deletion` is to be freed. */
bool store_delete(Store *store, const DeletionRequest *request, Deletion *deletion, Error *error);
void deletion_free(Deletion *deletion);
CLEANUP_VALUE(Deletion, deletion_free);

/* The ids as an array. */
json_t *deletion_ids_json(const RunIds *ids);
