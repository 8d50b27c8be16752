/* A file to which many threads add whole lines, each stamped with the seconds since it was opened.
 * Nothing is buffered, so the file is up to date however arena ends. */
#pragma once

#include "base/error.h"

typedef struct LogFile LogFile;

/* Creates the file or adds to it. `path` must outlive the log. NULL on failure. */
LogFile *log_file_open(const char *path, Error *error);

/* False if a line could not be written. Accepts NULL. */
bool log_file_close(LogFile *log, Error *error);

/* Control characters are spelled out, so the line stays one line. Does nothing to NULL. */
PRINTF_LIKE(2) void log_file_add(LogFile *log, const char *format, ...);
