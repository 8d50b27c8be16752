/* Paths, and reading whole files. None of these opens a database or its side files. */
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

/* The files that this command reads, or will, are noted so that base/output.h spares them.
 * file_read notes its own. */
void file_note_input(const char *path);
bool file_is_input(const char *path);

/* As realpath, also of a file that is yet to be made; to be freed. */
NEVER_NULL char *file_real_path(const char *path);

/* Whether both exist and are one file. */
bool file_is_same(const char *a, const char *b);

/* Whether `path` is `folder` or lies under it. Both are as from realpath, and so may be NULL. */
bool file_is_within(const char *path, const char *folder);

/* Makes the folders that lead to the file `path`. */
bool file_make_parents(const char *path, Error *error);

/* `path` as seen from `directory`, which may be NULL; to be freed. */
char *file_path_in(const char *directory, const char *path);
