/* Which of the stored results a request asks for. */
#pragma once

#include "bench/store/deletion.h"

typedef struct {
    Store *store;
    const char *database; /* its path */
    const char *folder;   /* gets index.html and plots/ */
    RunFilter filter;
    const IdRange *ranges; /* if there are any, only runs within one */
    size_t range_count;
    bool png;
} ReportRequest;

/* Oldest first. A run that is asked for by its own number must exist. */
bool selection_find_runs(const ReportRequest *request, RunIds *found, Error *error);

/* Adds the request's conditions in words, or nothing if it has none. */
void selection_describe(const ReportRequest *request, Text *words);

/* Says why the request found nothing. `players` has the known names as its keys. Returns false. */
bool selection_refuse(const ReportRequest *request, json_t *players, Error *error);
