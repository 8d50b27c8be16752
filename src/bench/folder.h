/* A version for a player that is a whole folder, such as a student's submission. */
#pragma once

#include <stdbool.h>

/* "folder:" and a hash of the files within, to be freed. It passes over what running a program
 * leaves behind (hidden files, __pycache__, *.log, *.tmp, *.pyc, *.out) and judges a file of more
 * than 1 MB by its size and time. */
char *folder_version(const char *folder);

/* Whether `version`, which may be NULL, came from folder_version and is no longer the folder's. */
bool folder_has_changed(const char *folder, const char *version);
