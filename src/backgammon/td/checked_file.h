/* Binary files that say what they are and show when they are damaged:
 *
 *     8 bytes of magic | version (4) | size of the contents (4) | checksum (8) | contents
 *
 * Numbers are little-endian, and the checksum is hash_bytes of the contents. */
#pragma once

#include "base/text.h"

#include <stdint.h>

typedef struct {
    const char *name;  /* for errors: "weights file" */
    const char *magic; /* 8 characters */
    uint32_t version;
    size_t least_size, most_size; /* of the contents */
} SealedFormat;

/* Copies the contents out of a whole file's `bytes`, into room for `most_size`. Returns their size,
 * or 0 on failure. */
size_t checked_file_open(const SealedFormat *format, const void *bytes, size_t size, void *contents,
                         Error *error);

/* The same for the file `path`. */
size_t checked_file_read(const SealedFormat *format, const char *path, void *contents,
                         Error *error);

/* Replaces the file all at once. */
bool checked_file_write(const SealedFormat *format, const char *path, const void *contents,
                        size_t size, Error *error);
