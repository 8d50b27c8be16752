/* Paths, and reading whole files. None opens a database or its side files at a user's word. */
#pragma once

#include "base/str.h"
#include "base/vector.h"

#include <stdio.h>

CLEANUP_POINTER(FILE, fclose); /* for reading: it cannot report a failure */

/* Adds the file's bytes to `bytes`. A file of more than `limit` bytes is refused. */
bool file_read(const char *path, size_t limit, Text *bytes, Error *error);

/* Reads a text file as people save it (UTF-8 or UTF-16, with or without a BOM, any line ending)
 * into UTF-8 with "\n" after every line. Returns a string to be freed, or NULL. */
char *file_read_text(const char *path, size_t limit, Error *error);

/* The decoding half of file_read_text. */
char *file_decode_text(const char *bytes, size_t size, Error *error);

/* For the kernel's files, or arena's own: all of one, to be freed; empty if it cannot be read. */
NEVER_NULL PRINTF_LIKE(1) char *proc_read(const char *path_format, ...);

typedef VECTOR(int) Ids;

/* The entries of that folder that are numbers: processes, threads or descriptors. */
PRINTF_LIKE(1) Ids proc_list(const char *path_format, ...);

/* Changes whenever the file does, and is 0 if there is none. */
uint64_t file_stamp(const char *path);

/* Takes the file's contents into `*hash`, and reads them only once for each stamp. Returns false if
 * it is no readable, regular file, or belongs to a database. */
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

/* ---- Databases ---- */

/* Telling arena's databases from other files, without opening one that is in use. A process that
 * closes any descriptor of a file loses all its POSIX locks on it. SQLite's are such locks, and
 * without them another process would take the write-ahead log for abandoned and remove it. */

enum { DATABASE_APPLICATION_ID = 0x41524E41 }; /* "ARNA" */

typedef enum {
    HEADER_UNREADABLE, /* errno says why */
    HEADER_EMPTY,
    HEADER_OTHER,
    HEADER_SQLITE,
    HEADER_ARENA,
} DatabaseHeader;

/* What the file starts with. Anything but a regular file is HEADER_OTHER. */
DatabaseHeader database_files_header(const char *path);

/* Whether `path` is, by any name or link, an arena database or a file that is kept beside one
 * (-wal, -shm, -journal, -lock). Such a file is for the store alone to open. */
bool database_files_include(const char *path);

/* ---- Embedded files ---- */

/* Files that the assembler copies into the program. The compiler's -MMD does not see them, so the
 * Makefile must name each one. */

/* Defines the string `name` as the text of the file at `path`, from the root of the tree. */
#define EMBED_TEXT(name, path)                                                                     \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n.byte 0\n.popsection");        \
    __attribute__((visibility("hidden"))) extern const char name[] /* NOLINT: it is a name */
