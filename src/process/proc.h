/* The kernel's small files, under /proc and /sys. */
#pragma once

#include "base/error.h"

#include <dirent.h>
#include <sys/types.h>

enum { PROC_TEXT_SIZE = 8192 };

/* Reads the start of the file at that path. Leaves `text` empty, and is false, if it cannot. */
PRINTF_LIKE(2) bool proc_read(char text[PROC_TEXT_SIZE], const char *path_format, ...);

/* The next entry that is a number, or 0 at the end. */
pid_t proc_next_id(DIR *folder);

/* 0 if it is gone. */
pid_t proc_parent_of(pid_t process);
