/* A report's entries, gathered by what they have in common. */
#pragma once

#include "report/report_data.h"

typedef uint64_t RunKey(const ReportRun *entry);

typedef struct {
    uint64_t key;
    const ReportRun *entry;
} KeyedRun;

/* The entries with equal keys together, and oldest first within each key; to be freed. */
NEVER_NULL KeyedRun *grouping_sort(const ReportData *data, RunKey *key_of);

/* How many from `start` on have its key. */
size_t grouping_size(const ReportData *data, const KeyedRun *entries, size_t start);
