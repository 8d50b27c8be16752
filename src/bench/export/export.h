/* Stored runs or their games, for other programs. */
#pragma once

#include "bench/store/store.h"

typedef enum { EXPORT_CSV, EXPORT_JSON_LINES, EXPORT_MAT } ExportFormat;

typedef struct {
    RunIds runs;
    ExportFormat format;
    bool games;     /* a row for each game, not for each run */
    uint64_t limit; /* the most games of each run; 0 for all */
} Export;

/* Whether the export can be made, asked before anything is written. */
bool export_check(Store *store, const Export *export, Error *error);
bool export_write(Store *store, const Export *export, FILE *out, Error *error);
