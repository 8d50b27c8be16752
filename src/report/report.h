/* Turns the database into one HTML page, with each plot's files in a folder beside it. */
#pragma once

#include "report/selection.h"

typedef struct {
    char *page; /* its path, to be freed */
    size_t runs, plots;
    uint64_t games;
} ReportResult;

bool report_write(const ReportRequest *request, ReportResult *result, Error *error);
