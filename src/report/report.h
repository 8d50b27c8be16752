/* Turns the database into one HTML page, with each plot's files in a folder beside it. */
#pragma once

#include "bench/store/store.h"

typedef struct {
    int64_t first, last;
} RunRange;

typedef struct {
    const char *database;
    const char *folder; /* gets index.html and plots/ */
    RunFilter filter;
    const RunRange *ranges; /* if there are any, only runs within one */
    size_t range_count;
    bool png;
    StoreWarner *warn; /* or NULL; is told of the damaged runs that are left out */
} ReportRequest;

typedef struct {
    char *page; /* its path, to be freed */
    size_t runs, plots;
    uint64_t games;
} ReportResult;

bool report_write(const ReportRequest *request, ReportResult *result, Error *error);
