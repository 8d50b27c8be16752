/* Telling arena's databases from other files, without opening one that is in use. A process that
 * closes any descriptor of a file loses all its POSIX locks on it. SQLite's are such locks, and
 * without them another process would take the write-ahead log for abandoned and remove it. */
#pragma once

#include <stdbool.h>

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
