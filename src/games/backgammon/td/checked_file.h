/* Binary files that say what they are and show when they are damaged:
 *
 *     8 bytes of magic | version (4) | size of the contents (4) | checksum (8) | contents
 *
 * Numbers are little-endian, and the checksum is hash_bytes of the contents. */
#pragma once

#include "base/str.h"

#include <stdint.h>

/* What is left to read of a file whose checksum is right. */
typedef struct {
    uint32_t version;
    const char *bytes;
    size_t size;
} Contents;

typedef struct {
    const char *name;  /* for errors: "weights file" */
    const char *magic; /* 8 characters */
    uint32_t version;  /* the one written; all from 1 to it are read */
    size_t most_size;  /* of a file */

    /* Takes all of the contents and returns what they hold, or NULL if they make no sense. */
    void *(*parse)(Contents *contents);
} SealedFormat;

/* Copies out the next `size` bytes, if there are so many. With NULL it passes over them. */
bool contents_take(Contents *contents, void *into, size_t size);

/* What `parse` makes of a whole file's `bytes`. NULL on failure. */
void *checked_file_open(const SealedFormat *format, const void *bytes, size_t size, Error *error);

/* The same for the file `path`. */
void *checked_file_read(const SealedFormat *format, const char *path, Error *error);

typedef struct {
    const void *bytes;
    size_t size;
} Piece;

/* Replaces the file all at once. Its contents are the pieces, one after another. */
bool checked_file_write(const SealedFormat *format, const char *path, const Piece *pieces,
                        size_t count, Error *error);
