/* A version for a player that is a whole folder, such as a student's submission. */
#pragma once

#include <dirent.h>
#include <stdbool.h>
#include <stdint.h>

/* A filter for scandir, which passes over what running a program leaves behind: hidden files,
 * __pycache__, *.log, *.tmp, *.pyc and *.out. */
int folder_matters(const struct dirent *entry);

/* A hash of the files within that matter. It judges one of more than 1 MB by its size and time. */
uint64_t folder_hash(const char *folder);

/* "folder:" and such a hash, to be freed. */
char *folder_version(uint64_t hash);

/* Whether `version`, which may be NULL, came from folder_version. */
bool folder_is_version(const char *version);
