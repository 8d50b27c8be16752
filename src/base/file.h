/* Whole files, in and out. None of these reads, hashes or writes a database or its side files. */
#pragma once

#include "base/text.h"

#include <stdint.h>
#include <stdio.h>

/* Adds the file's bytes to `bytes`. A file of more than `limit` bytes is refused. */
bool file_read(const char *path, size_t limit, Text *bytes, Error *error);

/* Reads a text file as people save it (UTF-8 or UTF-16, with or without a BOM, any line ending)
 * into UTF-8 with "\n" after every line. Returns a string to be freed, or NULL. */
char *file_read_text(const char *path, size_t limit, Error *error);

/* The decoding half of file_read_text. */
char *file_decode_text(const char *bytes, size_t size, Error *error);

/* Takes the file's contents into `*hash`. Returns false if it is no readable, regular file, or
 * belongs to a database. */
bool file_hash(const char *path, uint64_t *hash);

/* Replaces the file all at once, so that a failure or a signal leaves the old one and nothing
 * else. Makes missing folders. */
bool file_write(const char *path, const void *bytes, size_t size, Error *error);

/* The same, for contents that are written piece by piece. */
typedef bool FileWriter(void *context, FILE *out, Error *error);
bool file_write_with(const char *path, FileWriter *write, void *context, Error *error);

/* Whether both exist and are one file. */
bool file_is_same(const char *a, const char *b);

/* Whether `path` is `folder` or lies under it. Both are as from realpath, and so may be NULL. */
bool file_is_within(const char *path, const char *folder);

/* Makes the folders that lead to the file `path`. */
bool file_make_parents(const char *path, Error *error);

/* `path` as seen from `directory`, which may be NULL; to be freed. */
char *file_path_in(const char *directory, const char *path);
