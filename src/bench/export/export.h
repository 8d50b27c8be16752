/* Stored runs or their games, for other programs. */
#pragma once

#include "base/output.h"
#include "bench/export/records.h"

typedef enum { EXPORT_CSV, EXPORT_JSON_LINES, EXPORT_RECORDS } ExportFormat;

typedef struct {
    RunIds runs;
    ExportFormat format;
    const RecordFormat *records; /* for EXPORT_RECORDS, */
    const char *folder;          /* and, ending with a slash, where to put a file a game; or NULL */
    bool games;                  /* a row for each game, not for each run */
    uint64_t limit;              /* the most games of each run; 0 for all */
} Export;

/* Whether the export can be made, asked before anything is written. */
bool export_check(Store *store, const Export *export, Error *error);

/* `out` is not used if the export has a folder. */
bool export_write(Store *store, const Export *export, FILE *out, Error *error);

const FileKind *export_file_kind(const Export *export);
