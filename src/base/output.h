/* The one way to write a file. It replaces nothing that the command reads, and nothing that is not
 * of the kind being written. It keeps the old file's mode, and replaces that only once the new one
 * is whole, so a failure or a signal leaves the old one and nothing else. Missing folders are made.
 *
 * The path "-" is stdout. A link is followed, and a device or a pipe is simply written to. */
#pragma once

#include "base/file.h"

typedef struct {
    const char *name;  /* such as "a baseline" */
    const char *start; /* a ksh pattern for how such a file begins, after any BOM and blanks */
    bool updated;      /* a command may read it, and then replace it */
    bool in_folder;    /* arena chose its name, so a link of that name is replaced, not followed */
} FileKind;

/* For files in a folder that is arena's own. */
extern const FileKind output_own;

/* For a file that is to be written after some work: refuses it now if it would be refused then, or
 * if the command has another use for the name. Accepts a NULL `path`. */
bool output_claim(const char *path, const FileKind *kind, Error *error);

bool output_write(const char *path, const FileKind *kind, const void *bytes, size_t size,
                  Error *error);

/* The same, for contents that are written piece by piece. Files are replaced one at a time, so a
 * writer may replace no other unless its own `path` is "-". */
typedef bool FileWriter(void *context, FILE *out, Error *error);
bool output_write_with(const char *path, const FileKind *kind, FileWriter *write, void *context,
                       Error *error);

/* Claims a file that is only added to, and opens it. Returns a descriptor, or -1. */
int output_append(const char *path, const FileKind *kind, Error *error);
